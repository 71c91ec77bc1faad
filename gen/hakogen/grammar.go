package hakogen

import "github.com/prepcheck/prepcheck/internal/program/profile"

// The templates rely on these: an array has at least two elements, a map has the key "a",
// and they and the fields v and w of a box hold ints. A text is a string that nothing assigns to.

const notInLoops = profile.SugarInLoop

// words are the holes that need no feature.
var words = map[string][]string{
	"bit":     {"0", "1"},
	"small":   {"0", "1", "2", "3"},
	"nonzero": {"1", "1", "2", "3"},
	"rounds":  {"2", "3", "3", "1", "4"},
	"big":     {"-1", "-7", "63", "64", "255", "256", "4294967296", "9007199254740993", "9223372036854775807", "(-9223372036854775807 - 1)"},
	"edge":    {"-1", "9223372036854775807", "(-9223372036854775807 - 1)"},
	"divide":  {"/", "%"},
	"word":    {`"a"`, `"b"`, `"ab"`, `"1"`, `" "`},
	"compare": {"==", "<", ">", "!=", "<=", ">="},

	"plainint":   {"$small", "#int", "$counter", "#int", "5", "7"},
	"plainbool":  {"true", "false", "#bool", "$test"},
	"plainstr":   {"$word", "#str", "#text", `""`, `"hello"`},
	"plainfloat": {"1.5", "#float", "2.0", "0.25"},
	"plainarray": {"#array"},
	"plainmap":   {"#map"},
	"plainbox":   {"#box"},
	"test":       {"$counter == $small", "$counter $compare $small", "$counter $compare $small", "#int $compare $plainint"},
}

// firstValues start a variable, which is IT.
var firstValues = map[string][]rule{
	"int":   {{1, 0, 0, lines("0\n$small")}},
	"bound": {{1, 0, 0, lines("$rounds")}},
	"bool":  {{1, 0, 0, lines("true\nfalse")}},
	"str":   {{1, 0, 0, lines(`$word`)}},
	"text":  {{1, 0, 0, lines("\"abc\"\n\"12a\"\n\"a b\"\n\"aab\"")}},
	"float": {{1, 0, 0, lines("0.5")}},
	"null":  {{1, 0, 0, lines("null")}},
	"pair":  {{1, 0, 0, lines("Pair { left: $small, right: 5 }")}},
	"made":  {{1, 0, 0, lines("new Preset()")}},
	"array": {{3, 0, 0, lines("new ArrayBox(); IT.push(4); IT.push($small)")}, {1, sugar, 0, lines("[4, $small, 6]")}},
	"map":   {{3, 0, 0, lines(`new MapBox(); IT.set("a", $small)`)}, {1, sugar, 0, lines(`%{"a" => $small}`)}},
	"box":   {{3, 0, 0, lines("new Cell($small)\nnew Cell(1)\nnew Twin(1)")}, {6, types, 0, lines("new Exact($small)\nnew Boxed($small)")}},
}

var observations = map[string]string{
	"int": "print(%s)", "bool": "print(%s)", "str": "print(%s)", "float": "print(%s)", "array": "print(%s)",
	"map": "print(%s.values())", "box": "print(%[1]s.v); print(%[1]s.w)",
}

// kinds are those of a new local.
var kinds = []rule{
	{6, 0, 0, lines("int")}, {2, logic, 0, lines("bool")}, {5, texts, 0, lines("str")}, {3, floats, 0, lines("float")},
	{3, arrays, 0, lines("array")}, {2, maps, 0, lines("map")}, {4, boxes, 0, lines("box")},
}

var expressions = map[string][]rule{
	"int": ints, "bool": bools, "str": strs, "cond": conditions,
	"float": {
		{3, 0, 0, lines("$float + $float\n$float * $plainfloat\n$float - $float\n$float / 2.0\n-$float\n$plainint + $float\n$float + $plainint")},
		{1, ternaries, 0, lines("$test ? $plainfloat : $plainfloat")},
		{1, calls, 0, lines("Lib.same($float)\n-Lib.same($plainfloat)\nLib.add($plainint, $float)")},
	},
	"array": {
		{1, 0, 0, lines("#array\n#array.slice(0, 2)")},
		{1, calls | arrays, 0, lines("Lib.same(#array)\nLib.append(#array, $plainint)")},
		{1, sugar, notInLoops, lines("[$int, $int]")},
		{1, ternaries, 0, lines("$test ? #array : #array")},
	},
	"map": {{1, 0, 0, lines("#map")}, {1, calls, 0, lines("Lib.same(#map)")}, {1, sugar, notInLoops, lines(`%{"b" => $int, "a" => $int}`)}},
	"box": {
		{3, 0, 0, lines("new Cell($int)\nnew Twin($int)\n#box.loud()")},
		{2, types, 0, lines("new Exact($int)\nnew Boxed($int)")},
		{1, calls, 0, lines("Lib.same(#box)")},
		{2, ternaries, profile.RichTernary, lines("$test ? $box : $box")},
		{2, matches, notInLoops, lines("match ($plainint) { 1 => new Twin(1), _ => $box }")},
	},
	// A value is anything that can be printed.
	"value": {
		{6, 0, 0, lines("$int")}, {3, logic, 0, lines("$bool")}, {5, texts, 0, lines("$str")}, {5, floats, 0, lines("$float")},
		{2, nulls, 0, lines("null\nLib.nothing()\n#array.get(99)")},
		{2, ternaries, 0, lines("$test ? $plainint : $plainstr\n$test ? $plainbool : $plainint\n$test ? null : $plainbool")},
		{2, matches, notInLoops, lines("match ($int) { 0 => $bool, 1 => $str, _ => $int }\nLib.spell($plainint)")},
	},
}

var ints = []rule{
	{6, 0, 0, lines("$int + $int")},
	{6, arithmetic, 0, lines("$int - $int\n$int * $plainint\n$int / $nonzero\n$int % $nonzero\n-$int\n~$int")},
	{1, arithmetic | outsideLoops, 0, lines("$big\n$big + $int\n$big / $nonzero\n$big % 5")},
	{6, bitwise, profile.BitsInLoop, lines("$int & $int\n$int | $int\n$int ^ $int\n$int << $small\n$int >> $small")},
	{8, ternaries, 0, lines("$test ? $plainint : $plainint + 1")},
	{8, ternaries, profile.RichTernary, lines("$cond ? $int : $int\n$test ? Lib.trace($plainint) : $int")},
	{10, matches, notInLoops, lines(`
		match ($int) { 0 => $int, 1 => $int, _ => $int }
		match ($plainint) { 1 | 2 => $int, 1 => 9, _ => $int }
		match ($str) { "a" => $int, "" => $int, _ => $int }
		match ($plainint) { 1 => (@int = $plainint), _ => $int }
		match ($bool) { true => $int, _ => $int }
		match ($value) { 1 => 1, true => 2, "1" => 3, null => 4, 1.5 => 5, _ => $int }`)},
	{5, matches, notInLoops, lines(`
		match ($plainint) { 1 if $cond => $int, 2 => $int, _ => $int }
		match ($value) { IntegerBox($name1) => $name1, StringBox($name) => 8, _ => 9 }
		match ($plainint) { 1 => { $simple; $plainint }, _ => { $simple; $plainint } }`)},
	{3, calls | texts, 0, lines("Lib.trace($plainstr).indexOf(Lib.trace($word))\nLib.trace(#text).substring(Lib.trace($small)).length()")},
	{3, calls | effects, 0, lines("Lib.trace($word).indexOf(Lib.trace($word))\nLib.second(Lib.trace($small), Lib.trace(5))")},
	{5, sugar, 0, lines("#pair.left\n#pair.right\n#made.both\n#made.first\nnew Preset().second\nLib.same(#made).both\nnew Worker(1).width($plainint)")},
	{6, calls, 0, lines(`
		Lib.trace($int)
		Lib.trace($plainint)
		Lib.add($int, $int)
		Lib.second($int, $int)
		Lib.twice($int)
		Lib.sign($int)
		Lib.pick($int)
		Lib.fib($small + 2)`)},
	{4, types, 0, lines("Lib.exact($plainint, $plainint)\n#int.as(\"Integer\")")},
	{2, calls | sugar, 0, lines("triple($plainint)")},
	{6, texts, 0, lines(`
		$str.length()
		$str.indexOf($str)
		#text1.indexOf(#text1)
		$str.indexOf($word, $small)
		$str.lastIndexOf($word)
		$str.substring($plainint, $plainint).length()
		#text1.substring(0, $plainint1).length() + #text1.substring($plainint1, #text1.length()).length()
		($str + $str + $str).length()
		Lib.count($str)`)},
	{8, arrays, 0, lines("$array.get($bit)\n#array.get($bit)\n$array.length()\n#array.size()\n#array.indexOf($plainint)\nLib.count(#array)")},
	{3, arrays | sugar, notInLoops, lines("[$int, $int][$bit]")},
	{6, maps, 0, lines("$map.get(\"a\")\n#map.size()\n#map.keys().length()")},
	{10, boxes, 0, lines(`
		#box.v
		$box.w
		$box.read()
		$box.bump($int)
		#box.swap()
		#box1.v + #box1.bump(1) + #box1.v
		#box.minus($box)
		#box1.mix(#box1, $plainint)
		Lib.poke(#box)`)},
	{8, assignments, notInLoops, lines("(@int = $int)\n@int1 + (@int1 = $plainint) + @int1\nLib.add(@int1, (@int1 = $plainint))")},
	{4, assignments | sugar, notInLoops, lines("{ $simple; $int }\n{ local $name1 = $int; $name1 + 1 }\n{ local @int1 = $small; @int1 }\n{ $simple; -#int }")},
	{3, sugar, notInLoops, lines("TABLE[$small]\ncheck \"c\" { \"a\": $bool, \"b\": $bool }\n$plainint |> Lib.add($plainint)")},
	{5, nulls, notInLoops, lines("null ?? $int\n$int ?? $int\nLib.nothing() ?? $int\n#box?.v\n#box?.bump($int)")},
}

var bools = []rule{
	{5, 0, 0, lines("$int $compare $int")},
	{8, logic, 0, lines("$cond && $cond\n$cond || $cond\n!$cond\n$bool == $bool\n$int && $int\n!$int\n$plainstr || $bool")},
	{3, logic, 0, lines("!$plainint\n!$plainstr\n$test && $test\n$test || $test")},
	{4, logic | calls, 0, lines("$test && Lib.trace($plainbool)\n$test || Lib.trace($plainbool)\nLib.isEven($small)")},
	{3, logic | arithmetic, 0, lines("#int1 != 0 && 6 / #int1 > 1\n#int1 == 0 || 6 / #int1 > 1")},
	{4, logic | assignments, notInLoops, lines("$test && (@int = $plainint) > 0\n$test || (@int = $plainint) > 0")},
	{3, texts, 0, lines("$str $compare $str\n$str.contains($str)\n$str.startsWith($word)\n$str == $int")},
	{3, floats, 0, lines("$float $compare $float\n$float == $int\n!$float")},
	{3, maps, 0, lines("#map.has($word)\n#map.has($plainint)")},
	{2, arrays, 0, lines("#array.contains($plainint)\n#array == $array")},
	{2, boxes, 0, lines("#box == $box\n#box != null")},
	{2, nulls, 0, lines("$value == null\nnull != $value")},
	{2, types, 0, lines("Lib.exactLess($plainint, $plainint)\n$value.is(\"Integer\")\n$value.is(\"String\")\n$value.is(\"Bool\")")},
}

var conditions = []rule{
	{14, 0, 0, lines("$test")},
	{1, 0, 0, lines("true\nfalse\n#int\n#bool")},
	{6, logic, 0, lines("$test && $test\n$test || $test\n!($test)\n#bool\n$test && ($test || $test)\n!($test && $test)")},
	{3, calls, 0, lines("Lib.isSmall($counter)\nLib.trace($counter) $compare $small\n$counter + 1 $compare $plainint")},
	{3, calls | logic, 0, lines("$test && Lib.trace($counter) > 0\n$test || Lib.trace($counter) > 0")},
	{2, arrays, 0, lines("#array.get(0) $compare $plainint")},
	{2, nulls, 0, lines("#null == null\n#null != null\n#null")},
	{2, types, 0, lines("#int.is(\"Integer\")\n#str.is(\"Integer\")")},
	{2, texts, 0, lines("#str == $word\n#text.substring($counter, 2) == $word")},
	{2, assignments, notInLoops, lines("(@int = $plainint) $compare $small")},
	{8, 0, profile.OddCondition, lines("$bool\n$bool\n$counter % 2 == $bit\n$int")},
}

var strs = []rule{
	{6, 0, 0, lines("$str + $str\n$str + $int\n$int + $str\n$plainstr + $bool\n$plainstr + $plainstr + $plainstr")},
	{8, 0, 0, lines(`
		$str.substring($plainint, $plainint)
		$str.substring($small)
		$str.substring($small, 4).substring($bit, $small)
		#text1.substring(0, $plainint1) + $word + #text1.substring($plainint1, #text1.length())
		(#text1.substring(0, $small1) + $word + #text1.substring($small1, #text1.length())).substring($small, $rounds)
		#text1.substring($small1, 3) + #text1.substring(0, $small1)
		($plainstr + $plainstr + $str).substring($plainint, $plainint)
		($plainstr + $plainint + $plainstr).substring($bit, $rounds)
		$int.toString()
		$bool.toString()`)},
	{3, 0, 0, lines("$str.toUpper()\n$str.trim()\n$str.replace($word, $plainstr)\n$str.concat($str)\n#text1.concat(#text1)\n#text1.replace(#text1, $word)")},
	{2, floats, 0, lines("$plainstr + $float\n$float.toString()")},
	{2, ternaries, 0, lines("$test ? $plainstr : $plainstr")},
	{2, calls, 0, lines("Lib.trace($str)\nLib.add($str, $int)\nLib.twice($plainstr)")},
	{2, arrays, 0, lines("#array.join($word)\n#array.toString()\n$word + #array")},
	{1, types, 0, lines("Lib.exactText($small, $small)")},
}

var simpleStatements = []rule{
	{10, 0, 0, lines("@int1 = @int1 + $int\n@int1 = @int1 + 1\n@int = $int")},
	{3, arithmetic, 0, lines("@int += $int\n@int -= $int\n@int *= 2\n@int /= $nonzero\n@int1 = @int1 * 3 + $plainint")},
	{8, effects, 0, lines("print($plainint)\nprint($value)")},
	{8, outsideLoops, 0, lines("print($value)")},
	{2, calls | effects, 0, lines("Lib.trace($int)\nLib.report($plainint)\nLib.note($plainint)")},
	{2, logic, 0, lines("@bool = $bool\n@bool1 = !@bool1")},
	{4, texts, 0, lines("@str1 = @str1 + $word\n@str1 = @str1 + $plainint\n@str = $word\n@str1 = @str1.substring($bit, 3)")},
	{3, texts | outsideLoops, 0, lines("@str = $str")},
	{3, floats, 0, lines("print(-Lib.same($plainfloat))\n@float = $float\n@float1 = @float1 + $plainint")},
	{7, arrays, 0, lines("#array.push($int)\n#array.set($bit, $int)\n@array = $array\n#array.reverse()\n#array1.push($plainint); print(#array1.pop())")},
	{5, maps, 0, lines("#map.set($word, $int)\n#map.set($plainint, $int)\n@map = $map\n#map.delete(\"b\")")},
	{9, boxes, 0, lines("#box.v = $int\n#box.w += $int\n#box.bump($int)\n@box = $box\n#box.loud().v = $int\n#box1.v = #box1.w; print(#box1.v)")},
}

var compoundStatements = []rule{
	{8, 0, 0, lines("if $cond $block")},
	{8, elses, 0, lines("if $cond $block else $block\nif $cond $block else $block\nif $cond $block else if $cond $block\nif $cond $block else if $cond $block else $block")},
	{9, inLoop | breaks, 0, lines("if $cond $leave")},
	{9, inLoop | continues, 0, lines("if $cond $leave")},
	{4, returns, 0, lines("if $cond $leave\nif $cond $leave\nguard $cond else $leave")},
	{30, inLoop, profile.ExitWithElse, lines("if $cond $leave else $block\nif $cond $block else $leave\nif $cond $leave else $leave\nif $cond $leave else if $cond $leave")},
	{2, outsideLoops | returns | elses, 0, lines("if $cond $leave else $block\nif $cond $block else $leave")},
	{15, inLoop, profile.BareExit, lines("$exit")},
	{14, inLoop | mayLoop, 0, lines("$loop")},
	{2, outsideLoops, 0, lines("$loop\nif $cond $looping")},
	{6, locals, 0, lines("$local")},
	{12, shadowing, 0, lines("$shadow")},
	{3, shadowing, 0, lines("$block")},
	{2, nulls, 0, lines("local $name1; if $cond { $name1 = $plainint }; print($name1)\nlocal $name1 = null; $name1 = $value; print($name1)")},
	{3, texts | locals, 0, lines("local $name1 = $plainint; if $cond { $name1 = $plainstr }; print($name1 + 1)")},
	{2, types, 0, lines("local $name1: i64 = $plainint; $name1 = $name1 + 1; print($name1)")},
	{14, cleanups, notInLoops, lines(`
		$block cleanup { $simple }
		if $cond { fini { $simple }; $simple; fini { $simple } }
		{ $simple; if $cond $leave } cleanup { $simple }
		if $cond { fini { print(#int) }; $simple; return #int }
		if $cond { fini { $simple }; { fini { $simple }; return $plainint } }
		{ fini { print(1) }; { fini { print(2) }; $simple; return $plainint } }
		{ local $name1 = $plainint fini { print($name1) }; $name1 = $name1 + 1; $simple }
		$looping cleanup { $simple }`)},
	{3, arithmetic, 0, lines("if $counter1 != 0 { @int = 6 / $counter1 }\n@int = $counter1 > 0 ? 6 / $counter1 : 7")},
	{2, arrays | locals, 0, lines("local $name1 = #array1; $name1 = $array; print(#array1)")},
	{4, arrays, 0, lines("local $name1 = $word + #array1; #array1.set(0, 9); print($name1)\nlocal $name1 = #array1.get(0); #array1.set(0, 9); print($name1)")},
	{3, boxes, 0, lines("local $name1 = #box1.v + 1; #box1.bump(1); print($name1)")},
	{2, shadowing | outsideLoops, 0, lines("print(TABLE[0]); { local TABLE = [7, 8]; print(TABLE[$bit]) }\n{ local Lib = new Cell(1); print(Lib.bump(2)) }")},
	{8, sugar | outsideLoops, 0, lines(`
		local $name1 = Pair { left: $int, right: $int }; print($name1.left); print($name1.right)
		local $name1 = Pair { right: Lib.trace($small), left: Lib.trace(5) }; print($name1.left)
		local $name1 = Shape::Dot($int); guard let Shape::Dot($name2) = $name1 else { return 9 }; print($name2)
		local $name1 = Shape::Line(1); if $cond { $name1 = Shape::Dot($int) }; guard let Shape::Dot($name2) = $name1 else { return 9 }; print($name2)
		local $name1 = [$int, $int]; $name1[$bit] = $int; $name1[0] += 1; print($name1[$bit]); print($name1)
		local $name1 = [1, 2]; $name1[Lib.trace($bit)] = Lib.trace(5); print($name1)
		local $name1 = %{"a" => $int, "a" => $int}; $name1["b"] = $value; print($name1["a"]); print($name1.size())`)},
	{10, corners, 0, corner},
}

// corner holds short uses of the runtime that the kinds above do not reach.
var corner = lines(`
	local $name1 = new ArrayBox(); $name1.push($value); print($name1.get(0)); print($name1)
	local $name1 = new ArrayBox(); $name1.push(null); print($name1.get(0)); print($name1.get(0) == null)
	local $name1 = new ArrayBox(); $name1.push($plainfloat); print($name1.get(0) + $plainfloat)
	local $name1 = new ArrayBox(); $name1.push($plainbool); if $name1.get(0) { print(1) }
	local $name1 = new ArrayBox(); $name1.push($plainstr); print($name1.get(0) + $plainint); print($name1.get(0).length())
	local $name1 = new ArrayBox(); $name1.push(#array1); $name1.get(0).set(0, 8); print(#array1); print($name1.get(0) == #array1)
	local $name1 = new ArrayBox(); $name1.push(#box1); $name1.get(0).bump(1); print($name1.get(0).v); print($name1.get(0) == #box1)
	local $name1 = new ArrayBox(); $name1.set($small, $plainint); print($name1.get($small)); print($name1.length())
	local $name1 = new MapBox(); $name1.set($plainint, $value); print($name1.get($plainint)); print($name1.keys())
	local $name1 = new MapBox(); $name1.set("k", #array1); $name1.get("k").set(0, 9); print(#array1)
	local $name1 = new MapBox(); $name1.set("k", #map1); $name1.get("k").set("a", 9); print(#map1.get("a"))
	local $name1 = new MapBox(); $name1.set("k", #box1); $name1.get("k").bump(1); print(#box1.read())
	local $name1 = new Bag(); $name1.any = $value; print($name1.any); print($name1.label)
	local $name1 = new Bag(); $name1.any = $plainfloat; print($name1.any + 1.5)
	local $name1 = new Bag(); $name1.items = #array1; $name1.items.set(0, 3); print(#array1); print($name1.items == #array1)
	local $name1 = new Bag(); $name1.any = #box1; $name1.any.v = $plainint; print($name1.any.read())
	local $name1 = new Bag(); $name1.any = 1; $name1.any = $plainstr; print($name1.any + 1)
	local $name1 = new Bag(); local $name2 = $name1; $name1.any = 1; if $cond { $name2.any = 2 }; print($name1.any)
	local $name1 = new Bag(); $name1.any = 1; Lib.same($name1).any = 2; print($name1.any); $name1.any = 3
	local $name1 = new Preset(); $name1.first = $plainint; print($name1.both)
	local $name1 = new Narrow(); $name1.small = $small; $name1.size = $small; print($name1.small + $name1.small); print($name1.size == 1)
	local $name1 = new Holder(); $name1.item = new Cell($plainint); print($name1.peek())
	local $name1 = new Exact($small); print($name1.v - $name1.w == $small); print($name1.v + $name1.w); $name1.v = $name1.w * $name1.w; print($name1.v)
	local $name1 = new Mimic(); print($name1.get(0)); print($name1.length()); print($name1.size()); print($name1.equals(1))
	local $name1 = new Mimic(); $name1.set(0, 5); print($name1.get(0)); print($name1.push(1)); print($name1.has(1))
	local $name1 = Lib.same(new Mimic()); print($name1.substring(0, 1).length()); print($name1.indexOf("a")); print(Lib.count($name1))
	print(new Named().toString()); print(Lib.same(new Named()).toString())
	print(new Shown().toString())
	print(Lib.bump(#box))
	print($edge $divide $edge); print($edge * $edge); print(-$edge)
	print(new Narrow().put($big)); print(new Narrow().put($small))
	local $name1 = new ArrayBox(); $name1.push(null); print($word + $name1.get(0))
	local $name1 = new MapBox(); $name1.set("k", $value); print($name1.get("k")); print($name1.size())
	print($big == 9223372036854775808.0); print(9007199254740993 == 9007199254740992.0)
	local $name1 = $plainint / $bit; print(1)
	local $name1 = $plainint - $plainstr; print(1)
	print("né€".length()); print("né€".substring(0, $small)); print("né€".indexOf("€", $small))
	print("éa".indexOf("a", $small)); print("éa".lastIndexOf("a", $small))`)
