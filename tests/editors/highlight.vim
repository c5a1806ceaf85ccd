" Writes FILE.vim beside each open FILE, with the letter of compare.mjs for each byte's highlight.
let s:letters = {'kilnComment': 'c', 'kilnString': 's', 'kilnNumber': 'n', 'kilnOperator': 'o',
      \ 'kilnKeyword': 'K', 'kilnNode': 'N', 'kilnConstant': 'C', 'kilnFunction': 'F'}
for s:file in argv()
  execute 'edit' fnameescape(s:file)
  let s:lines = []
  for s:row in range(1, line('$'))
    call add(s:lines, join(map(range(1, len(getline(s:row))),
          \ {_, column -> get(s:letters, synIDattr(synID(s:row, column, 1), 'name'), ' ')}), ''))
  endfor
  call writefile(s:lines, s:file . '.vim')
endfor
quitall
