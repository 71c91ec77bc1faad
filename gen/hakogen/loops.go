package hakogen

import (
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/program/profile"
)

// loop is one that the generator is inside.
type loop struct {
	counter string
	// step is the statement that a continue must repeat, or "" once the round has made it.
	step string
	// measures is set if its bound is an array's length, so that no array may grow.
	measures bool
}

// headers have a first value, a condition and a step, for the counter IT.
var headers = []rule{
	{12, 0, 0, lines(`0; IT < $rounds; IT = IT + 1`)},
	{8, oddLoops, 0, lines(`
		0; IT < #bound; IT = IT + 1
		$small; IT <= 3; IT += 1
		0; IT < 5; IT = IT + 2
		$rounds; IT > 0; IT = IT - 1
		2; IT >= 0; IT = IT - 1
		1; IT < 6; IT = IT * 2
		0; IT != $rounds; IT = IT + 1
		0; IT < 0; IT = IT + 1`)},
	{4, oddLoops | logic, 0, lines(`0; IT < $rounds && #bound < 3; IT = IT + 1`)},
	{4, arrays, 0, lines(`0; IT < #array.length(); IT = IT + 1`)},
	{2, texts, 0, lines(`0; IT < #text.length(); IT = IT + 1`)},
	{8, endless, 0, lines(`0; true; IT = IT + 1`)},
	{30, probing, profile.OddHeader, lines(`
		0; $rounds > IT; IT = IT + 1
		0; IT < $rounds; IT = 1 + IT
		0; IT + 1 < 4; IT = IT + 1
		0; IT < #bound + 1; IT = IT + 1
		0; IT * IT < 5; IT = IT + 1
		0; IT < 3 && #int < 5; IT = IT + 1
		0; IT < 2 || IT < 3; IT = IT + 1
		0; !(IT >= 3); IT = IT + 1`)},
}

// loop writes a counter's declaration and its loop.
func (g *generator) loop() string {
	counter := g.fresh("i")
	header := strings.Split(strings.ReplaceAll(g.expand(g.choose(headers)), "IT", counter), "; ")
	first, condition, step := header[0], header[1], header[2]
	g.variables = append(g.variables, variable{name: counter, kind: "int", fixed: true})
	g.loops = append(g.loops, loop{counter, step, strings.Contains(condition, "length")})
	body := g.block(func() string { return g.body(condition == "true") })
	g.loops = g.loops[:len(g.loops)-1]
	return "local " + counter + " = " + first + "\nloop(" + condition + ") " + body
}

func (g *generator) body(isEndless bool) string {
	innermost := len(g.loops) - 1
	counter, step := g.loops[innermost].counter, g.loops[innermost].step
	count := g.Intn(4)
	if count == 0 && g.chance(85) {
		count = 2
	}
	stepAt := count
	if g.features&earlySteps != 0 {
		stepAt = g.Intn(count + 1)
	}
	innerAt := -1
	if count > 0 && g.available()&mayLoop != 0 && g.chance(90-30*len(g.loops)) {
		innerAt = g.Intn(count)
	}
	var parts []string
	for at := range count + 1 {
		if at == stepAt {
			parts, g.loops[innermost].step = append(parts, step), ""
		}
		if at == innerAt {
			g.budget += 4
			parts = append(parts, g.expand(g.choose(innerNests)))
		}
		if at < count {
			parts = append(parts, g.statements(1))
		}
	}
	if isEndless {
		at := 0
		if g.probes&profile.OddEndless != 0 && stepAt == 0 {
			at = 1
		}
		parts = slices.Insert(parts, at, g.expand("if "+counter+" >= $rounds { break }"))
	}
	return strings.Join(parts, ";\n")
}

// counter names that of one of the loops around, mostly the innermost; or else any int.
func (g *generator) counter() string {
	switch {
	case len(g.loops) == 0:
		return g.variable("int", false)
	case g.chance(25):
		return pick(g, g.loops...).counter
	}
	return g.loops[len(g.loops)-1].counter
}

// leave writes a block's statements that end in an exit.
func (g *generator) leave() string {
	if g.chance(50) {
		return g.statements(1+g.Intn(2)) + g.exit()
	}
	return g.exit()
}

func (g *generator) exit() string {
	exit := g.choose(exits)
	if exit == "continue" {
		return g.loops[len(g.loops)-1].step + ";\ncontinue"
	}
	return g.expand(exit)
}

var exits = []rule{
	{1, 0, 0, lines(`return $plainint`)},
	{10, returns, 0, lines("return $plainint\nreturn #int")},
	{10, inLoop | breaks, 0, lines(`break`)},
	{10, inLoop | continues, 0, lines(`continue`)},
}

// maybe writes a stray statement for an idiom's loop, or nothing.
func (g *generator) maybe() string {
	if !g.chance(25) {
		return ""
	}
	return g.expand(pick(g, "print($plainint);", "@int1 = @int1 + 1;", "@int = $small;", "#array.set(0, $small);", "if #int > 0 { print(1) };"))
}

// nests start a section with a loop.
var nests = []rule{
	{12, 0, 0, lines(`$loop`)},
	{1, 0, 0, lines(`
		if $cond { $simple } else $block
		$loop; $loop`)},
}

// innerNests put a loop in a loop.
var innerNests = []rule{
	{8, 0, 0, lines(`$loop`)},
	{1, 0, 0, lines("if $cond $looping\n$loop; $loop")},
	{1, elses, 0, lines("if $cond $looping else $block\nif $cond $block else $looping")},
}

// idioms are loops as people write them. A compiler may have a route for each, which must not overlook a stray statement.
var idioms = []rule{
	{12, 0, 0, lines(`
		local $name1 = 0; loop($name1 < $rounds) { $maybe $name1 = $name1 + $nonzero; $maybe }; print($name1)
		local $name1 = $small; loop($name1 < $rounds) { $maybe @int1 = @int1 + $plainint; $maybe $name1 = $name1 + 1 }; print($name1)
		local $name1 = $small; loop($name1 < 4) { $maybe if $name1 $compare $small { @int1 = @int1 + $plainint; $maybe } else { @int1 = @int1 + $small; $maybe } $name1 = $name1 + 1 }; print($name1)
		local $name1 = $small; loop($name1 < 4) { $maybe if $name1 % 2 == $bit { @int1 = @int1 + $name1; $maybe } $name1 = $name1 + 1 }; print($name1)
		local $name1 = $small; loop($name1 < 4) { $maybe if $name1 $compare $small { $maybe break } @int1 = @int1 + $plainint; $maybe $name1 = $name1 + 1 }; print($name1)
		local $name1 = $small; loop($name1 < 4) { $maybe if $name1 $compare $small { $maybe $name1 = $name1 + $nonzero; continue } @int1 = @int1 + $name1; $maybe $name1 = $name1 + 1 }; print($name1)
		local $name1 = $small; loop(true) { if $name1 > $small { $maybe break } @int1 = @int1 + $plainint; $maybe $name1 = $name1 + 1 }; print($name1)
		local $name1 = $small; loop(true) { if $name1 > $small { return $plainint } $maybe $name1 = $name1 + 1 }
		local $name1 = 0; loop(true) { $name1 = $name1 + 1; $maybe if $name1 > $small { break } $maybe continue }; print($name1)
		local $name1 = $bit; loop($name1 < $rounds) { $maybe local $name2 = $bit; loop($name2 < $rounds) { @int1 = @int1 + $plainint; $maybe $name2 = $name2 + $nonzero } $maybe $name1 = $name1 + $nonzero }; print($name1)
		local $name1 = 0; local $name2 = 0; loop($name1 < $rounds) { $name2 = $bit; loop($name2 < $rounds) { @int1 = @int1 + 1; $maybe $name2 = $name2 + 1 } $maybe $name1 = $name1 + 1 }; print($name2)
		local $name1 = 0; local $name2 = 0; loop($name1 < 4) { $maybe loop($name2 < $name1) { $maybe $name2 = $name2 + 1 } $name1 = $name1 + 1 }; print($name2)
		local $name1 = 0; loop($name1 < 5) { local $name2 = 0; loop($name2 < $rounds) { $name1 = $name1 + 1; $maybe $name2 = $name2 + 1 } $name1 = $name1 + 1 }; print($name1)
		local $name1 = 0; loop($name1 < 5) { if $name1 $compare $small { $name1 = $name1 + 2; $maybe } else { $name1 = $name1 + 1 } $maybe }; print($name1)
		local $name1 = 0; local $name2 = 1; local $name3 = 2; loop($name1 < $rounds) { local $name4 = $name2; $name2 = $name3; $name3 = $name4; $maybe $name1 = $name1 + 1 }; print($name2); print($name3)
		local $name1 = 0; local $name2 = 5; local $name3 = 7; loop($name1 < $rounds) { $name3 = $name2; $name2 = $name1; $maybe $name1 = $name1 + 1 }; print($name2); print($name3)`)},
	{8, 0, 0, lines(`
		local $name1 = $bit; local $name2 = $word; loop($name1 < #text1.length()) { $maybe if #text1.substring($name1, $name1 + 1) == $name2 { $maybe return $name1 } $maybe $name1 = $name1 + 1 }; print($name1)
		local $name1 = #text1.length() - 1; local $name2 = $word; loop($name1 >= 0) { if #text1.substring($name1, $name1 + 1) == $name2 { return $name1 } $maybe $name1 = $name1 - 1 }; print($name1)
		local $name1 = $bit; local $name2 = $word; loop($name1 <= #text1.length() - $name2.length()) { if #text1.substring($name1, $name1 + $name2.length()) == $name2 { return $name1 } $maybe $name1 = $name1 + 1 }; print($name1)
		local $name1 = $bit; loop($name1 < #text1.length()) { $maybe if !Lib.isLetter(#text1.substring($name1, $name1 + 1)) { return false } $name1 = $name1 + 1 }; print($name1)
		local $name1 = $bit; local $name2 = $word; loop($name1 < #text1.length()) { local $name3 = #text1.substring($name1, $name1 + 1); $maybe $name2 = $name2 + Lib.twice($name3); $name1 = $name1 + 1 }; print($name2); print($name1)
		local $name1 = $bit; local $name2 = $word; loop($name1 < #array1.length()) { if $name1 > $bit { $name2 = $name2 + $word; $maybe } $name2 = $name2 + #array1.get($name1); $name1 = $name1 + 1 }; print($name2); print($name1)
		local $name1 = $bit; loop($name1 < #text1.length()) { local $name2 = #text1.substring($name1, $name1 + 1); if $name2 == "a" || $name2 == " " { $name1 = $name1 + 1; $maybe } else { $maybe break } }; print($name1)
		local $name1 = $bit; local $name3 = $small; loop($name1 < #text1.length()) { local $name2 = #text1.substring($name1, $name1 + 1); local $name4 = "0123456789".indexOf($name2); if $name4 < 0 { $maybe break } $name3 = $name3 * 10 + $name4; $maybe $name1 = $name1 + 1 }; print($name3); print($name1)
		local $name1 = $bit; local $name3 = $small; loop($name1 < #text1.length()) { local $name2 = #text1.substring($name1, $name1 + 1); if $name2 < "0" || $name2 > "9" { break } $name3 = $name3 + 1; $maybe $name1 = $name1 + 1 }; print($name3); print($name1)
		local $name1 = 0; local $name2 = 0; local $name3 = $word; local $name4 = new ArrayBox(); loop($name1 <= #text1.length() - $name3.length()) { if #text1.substring($name1, $name1 + $name3.length()) == $name3 { $name4.push(#text1.substring($name2, $name1)); $maybe $name2 = $name1 + $name3.length(); $name1 = $name2 } else { $maybe $name1 = $name1 + 1 } }; print($name4); print($name2)`)},
	// Bounds that move.
	{2, 0, 0, lines(`
		local $name1 = 0; local $name2 = #text; loop($name1 < $name2.length()) { $name2 = $name2.substring(0, $small); $maybe $name1 = $name1 + 1 }; print($name1)
		local $name1 = 0; local $name2 = "abc"; loop($name1 < $name2.length()) { $maybe $name2 = $word; $name1 = $name1 + 1 }; print($name1)
		local $name1 = 0; local $name2 = #array.slice(0, 2); loop($name1 < $name2.length()) { print($name2.pop()); $maybe $name1 = $name1 + 1 }; print($name1)
		local $name1 = 0; local $name2 = 4; loop($name1 < $name2) { if $name1 == $bit { $name2 = $small; $maybe } $maybe $name1 = $name1 + 1 }; print($name1)`)},
	// The four kernels: matmul, linidx, maplin and arraymap.
	{2, 0, 0, lines(`
		local $name1 = new ArrayBox(); local $name2 = 0; loop($name2 < 2) { local $name3 = 0; loop($name3 < 2) { local $name5 = 0; local $name4 = 0; loop($name4 < 2) { $name5 = $name5 + #array.get($name4) * #array.get($name3); $maybe $name4 = $name4 + 1 } $name1.set($name2 * 2 + $name3, $name5); $name3 = $name3 + 1 } $name2 = $name2 + 1 }; print($name1)
		local $name1 = 0; loop($name1 < 6) { local $name2 = $name1 / 3; local $name3 = $name1 % 2; @int1 = @int1 + #array1.get($name2 * $name3); #array1.set($name3, $name1); $maybe $name1 = $name1 + 1 }
		local $name1 = 0; loop($name1 < 5) { local $name2 = $name1 % 2; if #map1.has($name2) { @int1 = @int1 + #map1.get($name2) } #map1.set($name2, $name1); $maybe $name1 = $name1 + 1 }
		local $name1 = 0; loop($name1 < 4) { local $name2 = $name1 % 2; local $name3 = "k" + $name2; #map1.set($name3, #array1.get($name2)); #array1.set($name2, #map1.get($name3) + 1); $maybe $name1 = $name1 + 1 }`)},
}
