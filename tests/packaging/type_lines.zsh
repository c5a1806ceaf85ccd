# type_lines.zsh SHELL LINE...
# Types each line at the prompt of an interactive shell, on a terminal of its own.
zmodload zsh/zpty
export TERM=xterm
zpty shell "$1"
shift
for line; do
  # What is typed differs from what it prints, so that its echo is not taken for the answer.
  zpty -w -n shell "$line"$'\r'"echo line''done"$'\r'
  zpty -r shell output '*linedone*' || exit 1
done
zpty -d shell
