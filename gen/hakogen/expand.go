package hakogen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/program/profile"
)

// A rule offers templates, one a line. A template is source text with holes:
//
//	$int     an expression of that kind, or another hole that fill knows
//	#int     a variable of that kind
//	@int     one that may be assigned to
//	$int1    the same text wherever the template has it
type rule struct {
	weight int
	needs  features
	// breaks is what it would break in a loop.
	breaks    profile.Rules
	templates []string
}

func lines(text string) []string {
	var all []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		all = append(all, strings.TrimSpace(line))
	}
	return all
}

// choose draws a template of the rules that are allowed here.
func (g *generator) choose(rules []rule) string {
	total := 0
	for _, r := range rules {
		total += g.weightOf(r)
	}
	roll := g.Intn(total)
	for _, r := range rules {
		roll -= g.weightOf(r)
		if roll < 0 {
			return pick(g, r.templates...)
		}
	}
	panic("the weights changed")
}

func (g *generator) weightOf(r rule) int {
	if r.needs&^g.available() != 0 || len(g.loops) > 0 && r.breaks&^g.probes != 0 {
		return 0
	}
	return r.weight
}

// expand fills a template's holes, from left to right.
func (g *generator) expand(template string) string {
	var text strings.Builder
	same := map[string]string{}
	for {
		start := strings.IndexAny(template, "$#@")
		if start < 0 {
			return text.String() + template
		}
		rest := strings.TrimLeft(template[start+1:], "abcdefghijklmnopqrstuvwxyz")
		hole := template[start : len(template)-len(rest)]
		rest = strings.TrimLeft(rest, "123456789")
		numbered := template[start : len(template)-len(rest)]
		if same[numbered] == "" || numbered == hole {
			same[numbered] = g.fill(hole)
		}
		text.WriteString(template[:start] + same[numbered])
		template = rest
	}
}

func (g *generator) fill(hole string) string {
	kind := hole[1:]
	switch {
	case hole[0] != '$':
		return g.variable(kind, hole[0] == '@')
	case expressions[kind] != nil:
		return g.expression(kind)
	case words[kind] != nil:
		return g.expand(pick(g, words[kind]...))
	}
	switch kind {
	case "name":
		return g.fresh("t")
	case "counter":
		return g.counter()
	case "local":
		return g.local(g.fresh("x"), g.drawKind())
	case "shadow":
		return g.shadow()
	case "block":
		return g.block(func() string { return g.statements(1 + g.Intn(2)) })
	case "simple":
		return g.expand(g.choose(simpleStatements))
	case "maybe":
		return g.maybe()
	case "leave":
		return g.block(g.leave)
	case "exit":
		return g.exit()
	case "looping":
		return g.block(g.loop)
	case "loop":
		return g.loop()
	}
	panic("a template has the unknown hole " + hole)
}

// expression gives a variable or a literal ever more often, the deeper it stands.
func (g *generator) expression(kind string) string {
	if words["plain"+kind] != nil && (g.nesting > 2 || !g.chance(75-25*g.nesting-10*len(g.loops))) {
		return g.fill("$plain" + kind)
	}
	g.nesting++
	defer func() { g.nesting-- }()
	return "(" + g.expand(g.choose(expressions[kind])) + ")"
}

type variable struct {
	name, kind string
	// fixed is set if statements must leave it alone, as a loop depends on it.
	fixed bool
}

// visible lists the variables that are not hidden.
func (g *generator) visible() []variable {
	var visible []variable
	for _, v := range slices.Concat(g.declared, g.variables) {
		visible = slices.DeleteFunc(visible, func(outer variable) bool { return outer.name == v.name })
		visible = append(visible, v)
	}
	return visible
}

// variable picks one of a kind, or now and then declares another before the section.
// The kind "bound" is an int that nothing assigns to.
func (g *generator) variable(kind string, assignable bool) string {
	found := slices.DeleteFunc(g.visible(), func(v variable) bool { return v.kind != kind || assignable && v.fixed })
	if len(found) > 1 || len(found) == 1 && (kind != "int" || g.chance(80)) {
		return pick(g, found...).name
	}
	v := variable{name: g.fresh(kind[:1]), kind: kind}
	first := g.expand(g.choose(firstValues[kind]))
	g.declarations = append(g.declarations, "local "+v.name+" = "+strings.ReplaceAll(first, "IT", v.name))
	g.declared = append(g.declared, v)
	return v.name
}

func (g *generator) drawKind() string { return g.choose(kinds) }

func (g *generator) local(name, kind string) string {
	text := "local " + name + " = " + g.expression(kind)
	g.variables = append(g.variables, variable{name: name, kind: kind})
	return text
}

// shadow hides an int of an outer block, if there is one.
func (g *generator) shadow() string {
	name := g.variable("int", true)
	isOwn := slices.ContainsFunc(g.variables[g.scope:], func(v variable) bool { return v.name == name })
	if g.blocks == 0 || isOwn {
		name = g.fresh("x")
	}
	return g.local(name, "int")
}

// block writes statements in a scope of their own.
func (g *generator) block(write func() string) string {
	outer := g.scope
	g.scope, g.blocks = len(g.variables), g.blocks+1
	text := write()
	g.variables, g.scope, g.blocks = g.variables[:g.scope], outer, g.blocks-1
	return "{\n" + text + "\n}"
}

// statements writes some, and often prints the locals that they declare.
func (g *generator) statements(count int) string {
	first := len(g.variables)
	var text string
	for range count {
		text += g.statement() + ";\n"
	}
	if g.blocks > 0 && g.chance(50) {
		text += g.observe(first, text)
	}
	return text
}

func (g *generator) statement() string {
	g.budget--
	if g.budget <= 0 || g.blocks > 4 || !g.chance(55) {
		return g.fill("$simple")
	}
	return g.expand(g.choose(compoundStatements))
}

// observe prints the variables from that one on, if the text mentions them.
func (g *generator) observe(first int, text string) string {
	var prints string
	for _, v := range g.variables[first:] {
		if strings.Contains(text, v.name) && observations[v.kind] != "" {
			prints += fmt.Sprintf(observations[v.kind], v.name) + ";\n"
		}
	}
	return prints
}
