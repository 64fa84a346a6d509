// Statements for random programs. Loops are short, and strings and lists are kept from growing without end.
#include "tests/support/program_grammar.h"

const Rule statement_rules[] = {
    {'D', 6, "local $+i = $i"},
    {'D', 8, "local $[$+f = $f;$+n = $n;$+s = $s;$+b = $b;$+k = $k;$+a = $a]"},
    {'D', 4, "local $+l = $L"},
    {'D', 4, "local $+m = $M"},
    {'D', 1, "local $+a, $+a, $+a = $v"},
    {'D', 1,
     "local $+x <const> = $[3;-1;0.5;'7']\n"
     "local $+n = $1 * $n"},
    {'D', 3,
     "local function $+g($-i)\n"
     "  $B\n"
     "  return $i\n"
     "end"},
    {'D', 2,
     "local function $+h($-a, $-a)\n"
     "  if $b then return $[;$a;$3, $2] end\n"
     "  return $v\n"
     "end"},
    {'D', 3,
     "local function $+h($[;_, ]...)\n"
     "  local $-a, $-a = ...\n"
     "  return $[...;(...);$3, ...;..., $2;select('#', ...), ...;select(-1, $a, ...);table.unpack({...}, 1, "
     "3);table.pack(...).n]\n"
     "end"},
    {'D', 2,
     "local function $+x(depth, $-i)\n"
     "  if depth <= 0 then return $i end\n"
     "  return $[$1(depth - 1, $i);$i ~ $1(depth - 1, $2 + 1);$1(depth - 1, $2) + $1(depth - 2, $i)]\n"
     "end\n"
     "local function $+g(n) return $1(n % 5, n) end"},
    {'D', 1,
     "local $+x = setmetatable($M, {__index = $[$M;function(_, key) return key end]})\n"
     "local $+h = function(key) return $1[key], $1.name, rawget($1, key) end"},
    {'D', 3,
     "local $+c = {kind = $k}\n"
     "$1.__index = $1\n"
     "function $1.new(value) return setmetatable({value = value}, $1) end\n"
     "function $1:get() return self.value $[+;*;~] self.kind end\n"
     "function $1:scaled(by) return self:get() * by end\n"
     "$1.__call, $1.__len, $1.__unm = $1.scaled, $1.get, function(a) return $1.new(-a.value) end\n"
     "$1.__eq, $1.__lt = function(a, b) return a.value % 2 == b.value % 2 end, function(a, b) return a.value < b.value "
     "end\n"
     "$1.__le, $1.__tostring = function(a, b) return a.kind <= b.kind and 0 end, function(a) return '<' .. a.value .. "
     "'>' end\n"
     "$1.__concat = function(a, b) return tostring(a) .. '&' .. tostring(b) end\n"
     "local $+o = $1.new($i)"},
    {'D', 6,
     "local $+x = setmetatable({kind = $k}, {__index = $.c})\n"
     "for key, value in pairs($2) do $1[key] = key:find('^__') and value or rawget($1, key) end\n"
     "$1.__index, $1.get = $1, function(self) return $2.get(self) $[-;|] $k end\n"
     "local $+o = setmetatable({value = $i}, $1)"},
    {'D', 6, "local $+o = $c.new($i)"},
    {'D', 2, "local $+o = -$o"},

    {'X', 8, "local $+a = $a"},
    {'X', 40, "$D"},
    {'X', 12, "$S($[$a;$i;$n;$s;$b])"},
    {'X', 4, "$S(table.pack($v))"},
    {'X', 20, "$=i = $[$i;$1 + $i]"},
    {'X', 20, "$=f = $f"},
    {'X', 10, "$=n = $n"},
    {'X', 10, "$=s = ($s):sub(1, 24)"},
    {'X', 5, "$=b = $b"},
    {'X', 5, "$=a, $=a = $v"},
    {'X', 2, "$=i, $=i = $2, $1"},
    {'X', 6, "$=o.value = $i"},

    // Control.
    {'X', 8,
     "if $[$b;$b;$a] then\n"
     "  $B\n"
     "end"},
    {'X', 5,
     "if $b then\n"
     "  $B\n"
     "$[else;elseif $b then]\n"
     "  $B\n"
     "end"},
    {'X', 6,
     "for $-i = $[1, $k;$k, 1, -1;$k, $k;1, $[tostring($k);'2.5'];-$k, $k, 3;1, $k + 0.5;$k, -0.5, -2] do\n"
     "  $B\n"
     "end"},
    {'X', 2,
     "for $-i = $[math.maxinteger - $k, $[math.maxinteger;math.huge], 2;math.mininteger + $k, -1e300, -2;0, $i, 1 << "
     "62] do\n"
     "  $B\n"
     "end"},
    {'X', 2,
     "for $-f = $[0.0, 1, 0.3;$k, 0, -1.5;1.0, $k;0.1, 0.35, 0.1;1.0, -math.huge] do\n"
     "  $B\n"
     "end"},
    {'X', 1,
     "for $-n = $n, $n, $[$d;0.5;-1e308] do\n"
     "  $S($1)\n"
     "  if $T:chance(1, 2) then break end\n"
     "end"},
    {'X', 2,
     "local $+x = 0\n"
     "while $1 < $k do\n"
     "  $1 = $1 + 1\n"
     "  if $b then break end\n"
     "  $B\n"
     "end"},
    {'X', 2,
     "local $+x = $k\n"
     "repeat\n"
     "  local $-b = $b\n"
     "  $B\n"
     "  $1 = $1 - 1\n"
     "until $2 or $1 <= 0"},
    {'X', 2,
     "for $-k = 1, $k do\n"
     "  if $b then goto $-x end\n"
     "  do\n"
     "    $B\n"
     "  end\n"
     "  ::$2::\n"
     "end"},
    {'X', 1,
     "do\n"
     "  local $-x = 0\n"
     "  ::$1::\n"
     "  $1 = $1 + 1\n"
     "  $B\n"
     "  if $1 < $k then goto $1 end\n"
     "end"},

    // Closures.
    {'X', 3,
     "local $+x = $i\n"
     "local function $+g(by) $1 = $1 $[+;*;~] by return $1 end\n"
     "$S($2($i) - $1)"},
    {'X', 2,
     "local $+x = {}\n"
     "for $-i = 1, $k do\n"
     "  local $-i = $i\n"
     "  $1[#$1 + 1] = function(by) $2, $3 = $2 + by, $3 ~ $2 return $2 + $3 end\n"
     "  $[$2;$3] = $i\n"
     "end\n"
     "local function $+g(n) return $1[n % #$1 + 1](n) end\n"
     "$S($4(1) - $4(2))"},
    {'X', 1,
     "local function $+x(n) return function() n = n + 1 return n end, function() return n end end\n"
     "local $+h, $+h = $1($n)\n"
     "$S({$2(), $3(), $2()})"},
    {'X', 1,
     "for $-k, $-a in function(last, at) if at < last then return at + 1, $a end end, $k, 0 do\n"
     "  $B\n"
     "end"},

    // Tables.
    {'X', 5, "$=l[$i % #$1 + 1] = $i"},
    {'X', 5, "if #$=l < 12 then $[$1[#$1 + 1] = $i;table.insert($1, $i);table.insert($1, $k % #$1 + 1, $i)] end"},
    {'X', 4, "if #$=l > 1 then $[$S(table.remove($1));$S(table.remove($1, $k % #$1 + 1));$1[#$1] = nil] end"},
    {'X', 4,
     "table.sort($=l$[;, function(a, b) return a > b end;, function(a, b) return a % 3 < b % 3 end;, math.ult])"},
    {'X', 1, "if #$=l < 12 then table.sort($1, function(a, b) $[$1[#$1 % 12 + 1] = b;$1[1] = a] return a < b end) end"},
    {'X', 1, "if #$=l < 12 then table.move($1, 1, #$1, $[1;2]) end"},
    {'X', 10, "$=m$[[$y];[$y];.name] = $[$a;$a;nil]"},
    {'X', 1, "rawset($=m, $y, $a)"},
    {'X', 4,
     "for $-i, $-i in $[ipairs;pairs]($l) do\n"
     "  $B\n"
     "end"},
    {'X', 4,
     "for $-a, $-a in $[pairs($m);pairs($M);next, $M;ipairs($M)] do\n"
     "  $S($1)\n"
     "  $B\n"
     "end"},
    {'X', 2,
     "local $+x = {}\n"
     "for at = $[1, 30;30, 1, -1;-4, 8 * $k] do $1[$[at;at * at;at / 2;'k' .. at;at << 40]] = at end\n"
     "for at = 1, 30, $k do $1[at] = $[nil;$a] end\n"
     "$S($1)"},
    {'X', 1, "for key in pairs($=m) do $1[key] = $[nil;$a] end"},
    {'X', 1,
     "local $+x, $+x = {$k}, {$k}\n"
     "$S({[$2] = $a, [$1] = $a, [$y] = $a, [true] = 1})"},
    {'X', 1,
     "local $+x = {{$i, $i}, {$i, list = $L}}\n"
     "$1[$k % 2 + 1][1], $1[2].list = $1[2].list, $1[1][2]\n"
     "$S($1)"},
    {'X', 1,
     "local $+x = {}\n"
     "for at = 1, $k + 2 do $1[at] = {at = at, key = $[$k;at % 2;$s]} end\n"
     "table.sort($1, function(a, b) return a.key $[<;>;<=] b.key end)\n"
     "$S($1)"},
    {'X', 3,
     "local $+x = $[{};{n1 = 0, n7 = 0};{$a, $a};setmetatable({}, {})]\n"
     "for at = 1, $[$k;4 * $k;20 * $k] do $1['n' .. at * $k % $[7;30;97]] = $[at;$1.n1;at % 3 > 0 and at or nil] end\n"
     "for _ = 1, 2 do\n"
     "  for key, value in pairs($1) do $S(key) $1[$[key;'n' .. $k;$k]] = $[nil;value] end\n"
     "end"},
    {'X', 2,
     "local $+x = $[{};{$k};{$k, $k, $k, $k}]\n"
     "for at = 1, 7 * $k do $[table.insert($1, at);$1[#$1 + 1] = at;$1[at] = {at}] end\n"
     "for key in pairs($1) do if key > $k then break end $1[#$1] = nil end\n"
     "$S($1)"},
    {'X', 3,
     "local $+x, $+x = {}, {}\n"
     "for at = 1, 10 * $k do\n"
     "  local key = $['n' .. at * $k % 23;at * $k % 9 - 2;at % 2 == 0]\n"
     "  $1[key], $2[#$2 + 1] = ($1[key] or $[0;0.5]) + 1, $[key;$1[key] or 'none';$1.n3 or false]\n"
     "end\n"
     "$S({$1, $2})"},

    // Loops that are long enough to be tuned, and that change their manner now and then.
    {'X', 4,
     "local $+x, $+x = {$k, $k, name = $k}, {3, 2, 1}\n"
     "for at = 1, 60 do\n"
     "  if at == 50 and $T:chance(1, 12) then\n"
     "    $[setmetatable($1, {__index = $2, __len = function() return 7 end});$1[4] = 1;$1[1] = '3';$1[2] = 0.5;"
     "$1.name, $1.other = nil, 2;setmetatable($1, {__newindex = $2})]\n"
     "  end\n"
     "  for _, entry in ipairs($1) do $S(entry + at) end\n"
     "  $S($[$1[at % 4];$1[at % 2 == 0 and 'name' or 'other'];#$2 < 5 and $1[2] < at])\n"
     "  $1[at % 3 == 0 and 'name' or 'n' .. at % 20] = at\n"
     "end\n"
     "$S({$1, $2})"},
    {'X', 3,
     "local $+x = {get = function(self) return self.value end}\n"
     "local $+x = setmetatable({value = $k}, {__index = $1})\n"
     "local function $+x(call, at) return call(at) end\n"
     "for at = 1, 60 do\n"
     "  local is_odd = at == 50 and $T:chance(1, 12)\n"
     "  if is_odd then $[$2.get = type;$1.get = function() return at end;setmetatable($2, {__index = {get = type}})] "
     "end\n"
     "  $S($2:get())\n"
     "  $S($3(is_odd and tostring or at % 2 == 0 and function(n) return n + 1 end or function(n) return -n end, at))\n"
     "end"},
    {'X', 8,
     "for _ = 1, 8 do for $-i, $-x in ipairs($[MOVES;MOVES;FEW]) do\n"
     "  local $-a = type($2) == 'table' and $2$[[1];[2];.name;.missing] or type($2)\n"
     "  for at = 1, 60 do $1 = $1 ~ at * 3 end\n"
     "  $S($1) $S($3)\n"
     "  if $b then $[break;$S($a)] end\n"
     "end end"},

    // Strings.
    {'X', 3,
     "local $+s = $s\n"
     "for at = 1, 6 do\n"
     "  $S({$[$1:sub(at % 2 + 1, $[-1;2;2.0]);$1:match($p, at % 2);$1:find($p);$1:byte(1, at);$1 .. at % 2 .. "
     "$1;tonumber($1);('%s'):format(at % 2 * $[1;1.0;(1 << 24)])]})\n"
     "end"},
    {'X', 1,
     "for _ = 1, 3 do for first, second in ('$[k=1, x=22;one two  three]'):gmatch($p) do $S({first, second}) end end"},
    {'X', 2,
     "for $-a, $-a in ($s):sub(1, 8):gmatch($p) do\n"
     "  $B\n"
     "end"},
    {'X', 1, "$S((($s):gsub($p, function($-x) $S($1) return $[$s;$i;nil;false;$1 .. $1] end)))"},
    {'X', 1, "for at, code in utf8.codes($u) do $S(at * code) end"},

    // Metamethods that classes lack.
    {'X', 3,
     "local $+x = setmetatable({}, {})\n"
     "for _, name in ipairs({'add', 'sub', 'mul', 'div', 'mod', 'pow', 'idiv'}) do\n"
     "  getmetatable($1)['__' .. name] = function(a, b) return name .. type(a) .. type(b) end\n"
     "end\n"
     "$S($[$1;$n] $[+;-;*;/;%;^;//] $1)"},
    {'X', 1,
     "local $+x = function(a, b) return type(a) .. type(b) end\n"
     "local $+x = setmetatable({}, {__band = $1, __bor = $1, __bxor = $1, __shl = $1, __shr = $1, __bnot = $1})\n"
     "$S({$n $[&;|;~;<<;>>] $2, ~$2})"},
    {'X', 2,
     "local $+m = setmetatable({}, {__newindex = $[function(self, key, value) $S(key) rawset(self, key, value) "
     "end;{}]})\n"
     "$1[$y], $1.name = $a, $a\n"
     "$S(getmetatable($1))"},
    {'X', 1,
     "for key, value in pairs(setmetatable({}, {__pairs = function() return $[ipairs($l);next, $M, nil] end})) do "
     "$S({key, value}) end"},
    {'X', 1, "do local _ <close> = setmetatable({}, {__close = function() $S($a) end}) $S($a) end"},

    // Errors that are caught.
    {'X', 4,
     "$S({pcall(function($-i)\n"
     "  $B\n"
     "  if $b then error($[{code = $1};$s, 0;$i;$s]) end\n"
     "  return $v\n"
     "end, $[1;-3;math.mininteger])})"},
    {'X', 1, "$S({xpcall(function(...) return assert(...) end, function(problem) return {problem} end, $b, $s)})"},
    {'X', 1,
     "$S({pcall($[function() return $a + $a end;function() return $i // ($k - 1) end;string.rep;function() return $f | "
     "1 end])})"},

    // What compiled code leaves to the interpreter.
    {'X', 1, "if $b then $S($[#{$a, nil, $a, nil};#$M;tostring({})]) end"},

    // The table.
    {'X', 3, "$T:add($['amount', $k;'amount', $k / 7;'amount', $b;'items', 1, $k;'items', $k, $k - 3, $k])"},
    {'X', 3, "$T:say($[$s;$a;'Now ' .. $n .. ' and ' .. $s;('%d of %s'):format($i, $a)])"},
    {'X', 1, "print($v)"},
    {'X', 2,
     "local $+x = {$k, 0, 2, $k}\n"
     "$S({$T:draw($1), $T:draw($1), $1})"},
    {'X', 6, "$P:show({kind = 'news', number = $i, more = $[$a;$L;$M]}$[;, 1;, 2])"},
    {'X', 6,
     "$S($P:ask($[1;2;$k % 2 + 1], $[{0, 1};{5, -1, 3};ACTIONS], {ask = 'aside', number = $i, text = $s, list = $l, "
     "inner = {number = $i}}))"},
    {'X', 3,
     "$S($P:ask($k % 2 + 1, $[{'left', 'right'};{'c', 'a' .. $k, 'b'};{3, 4}], {ask = $s, number = $i, text = $s, list "
     "= $l, inner = $[{number = $i, $M};setmetatable({number = $i}, {__index = {more = 1}});{number = $i, "
     "{{{{{{{{{$a}}}}}}}}}}]}))"},
    {'X', 4,
     "local $+x, $+x = {$k, name = $s}, $[{$k};{type};{{$k}};{setmetatable({$k}, {__index = {more = 1}})}]\n"
     "if $b then\n"
     "  $[$1[1] = $2[1];$1[2] = $2[1];$1.name = $2[1];$1['n' .. $k] = $2[1];$1[-1] = $2[1];table.insert($1, $2[1]);"
     "table.insert($1, 1, $2[1]);table.move($2, 1, 1, 2, $1);rawset($1, 0.5, $2[1]);$1[$2] = 1]\n"
     "end\n"
     "$P:show({kind = 'news', number = $i, more = $[$1;{$1}]})"},

    // Bots.
    {'X', 12, "$S($V)"},
    {'X', 12, "$S($E)"},
    {'X', 4, "$[$V.number = $i;$V.list[1] = $i;$V.inner.more = $a;table.insert($V.list, $i)]"},
    {'X', 2, "$E.number = $i"},
    {'X', 2, "$S($V.inner.more)"},
    {'X', 4, "table.sort($V.$[list;legal], function(a, b) return a > b end)"},
    {'X', 6,
     "$S(kept)\n"
     "kept = $V$[;.list;.inner;.legal]"},
    {'X', 6,
     "$S(kept)\n"
     "kept = $E"},
    {'X', 1,
     "memory = ($[memory;rawget(_G, 'memory')] or 0) + $R(9)\n"
     "$S(memory)"},

    {'F', 3, "error($[$s;{};nil;$s, 2])"},
    {'F', 1, "assert($[false;nil, $s])"},
    {'F', 3,
     "local _ = $[$i + nil;$s .. {};-{};#$i;$i < $s;{} <= {};'x' * 2;$b .. 'a';missing.field;missing();($i).x]"},
    {'F', 3, "local _ = $[$i // 0;$i % 0;1.5 | 1;0x1p63 & 1;(0 / 0) >> 1;math.fmod($i, 0);{[0 / 0] = 1};{[nil] = 1}]"},
    {'F', 2,
     "local _ = "
     "$[('%d'):format(0.5);('%y'):format(1);('a'):find('%');('a'):rep({});string.char(256);utf8.char(-1);math.floor('x'"
     ")]"},
    {'F', 2,
     "$[table.insert({}, 3, 1);table.concat({{}});table.sort({1, 'a'});table.unpack({}, 1, 1e8);setmetatable({}, {__gc "
     "= 1});select(0)]"},
    {'F', 1, "for _ = $[1, 2, 0;1, 'x';nil, 2] do end"},
    {'F', 3,
     "$[while true do end;repeat local _ = {} until false;for _ = 1, math.huge do end;pcall(function() while true do "
     "end end)]"},
    {'F', 2,
     "local function $+x(n) return $[1 + $1(n + 1);$1(n + 1);pcall($1, n), $1(n)] end\n"
     "$1(1)"},
    {'F', 1,
     "local $+x = {}\n"
     "setmetatable($1, {__index = $[$1;function(self, key) return self[key] end]})\n"
     "local _ = $1.missing"},
    {'F', 2,
     "local $+x = $['x';{}]\n"
     "while true do $1 = type($1) == 'string' and $1 .. $1 or {$1, table.unpack(ACTIONS)} end"},
    {'F', 5,
     "$[$O = nil;$O[1] = 99;table.insert($O, 1);table.sort($O);rawset($O, 'x', 1);global = 1;math.pi = "
     "3;$T.params.size = 0]"},
    {'F', 4,
     "$T:$[roll(0);roll(1.5);dice(-1, 6);pick({0, 0});pick({1, -1});draw(ACTIONS);chance(2);chance(1, "
     "0);win(3);say()]"},
    {'F', 3, "$T:add($['unknown', 1;'amount', 0 / 0;'amount', 1e13;'amount', '1';'items', 1, 0.5;'share', 2])"},
    {'F', 1, "$T:say($['a' .. nil;('%d'):format(0.5);('x'):rep(1 << 30)])"},
    {'F', 1, "local _ = $[$T.roll(6);$T.params.sise;math.random()]"},
    {'F', 3,
     "$P:$[ask(3, {1});ask(1, {});ask(1, {1, 1});ask(1, {'a', 'b', 'a'});ask(1, {0.5});ask(1, {1}, {call = "
     "print});show({call = "
     "mix});show(1);win(1, 1)]"},
    {'F', 1, "$Z$[.call = mix;.again = $Z.list;.self = $Z;.steps = -1000]"},
    {0},
};
