" Written by scripts/make-docs. Change scripts/lib/syntax.jq or the nodes, then run it.
if exists('b:current_syntax')
  finish
endif

syntax match kilnName /\v\h\w*/
syntax match kilnName /\v\.\h\w*/
syntax match kilnConstant /\v%(coverage|extent|facing|false|pi|pixel|slice|tau|true|u|v|w|x|y|z)>/
syntax match kilnNode /\v%(abs|adjust|ao|at|at_cell|atan2|bed_number|bevel|billow|blend|blend_normals|blue_noise|blur|boulders|box|bricks|ceil|checker|circle|clamp|cos|cracks|crags|curvature|curve|cylinders|damped_fbm|distance|distance_to|erode|exp|fans|fbm|fill|floor|flow|fract|fractal_warp|grain|gullies|hardness|hide_seam|hillshade|image|improved_perlin|joint|kaleidoscope|keep_seed|lakes|layer|layout|line|log|luminance|massifs|material|max|maximum|mean|mesh_curvature|min|minimum|mirror|mix|mottle|multifractal|normal|normalize|orm|pack|patches|path|perlin|pingpong|points|polar|polygon|preset|profile|prominence|ramp|random|regions|remap|reseed|rgb|ridged|rills|rings|river|road|rock_mottle|rotate|round|scale|scatter|scratches|scree|seamless|select|settle|share|shift_bands|sign|signed|simplex|sin|slope|smax|smear|smin|smooth_simplex|smoothstep|speckle|spheres|sqrt|step|strata|stream_beds|stripes|stroke|tan|terrace|thermal|translate|trees|triplanar|turbulence|unsigned|untile|valleys|value|warp|weights|wetness|white|with_alpha|worley)\ze\s*\(/
syntax match kilnName /\v\h\w*\ze\s*\=\=@!/
syntax match kilnNumber /\v%(\d+%(x\d+)+|\d+%(\.\.@!\d*)?|\.\d+)%([eE][-+]?\d+)?/
syntax match kilnOperator /\v\|\>|\.\.|[<>=!]\=|[-+*/%^<>=]/
syntax match kilnKeyword /\v%([[:alnum:]_")\]]\s+)@80<=in>\ze\s*[-[:alnum:]_.[(]/
syntax match kilnKeyword /\v%(%(^|;)\s*)@80<=%(version|canvas|use|param|fn|out)>\ze\s*[[:alnum:]_"]/
syntax match kilnKeyword /\v%(%(^|;)\s*)@80<=out\ze\s*\*\s*\=/
syntax match kilnKeyword /\v%(%(^|;)\s*)@80<=assert>%(\s*%(\=\=@!|[;#]|$))@!/
syntax match kilnFunction /\v%(%(^|;)\s*fn\s+)@80<=\h\w*/
syntax match kilnString /"[^"]*"/
syntax match kilnComment /#.*/ contains=@Spell

highlight default link kilnComment Comment
highlight default link kilnString String
highlight default link kilnNumber Number
highlight default link kilnOperator Operator
highlight default link kilnKeyword Keyword
highlight default link kilnConstant Constant
highlight default link kilnNode Function
highlight default link kilnFunction Identifier

let b:current_syntax = 'kiln'
