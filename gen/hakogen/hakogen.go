// Package hakogen generates Hakorune source programs, to test a compiler with. Each is valid,
// ends, and prints what it computes. Its loops keep to the shapes that Hakorune takes, but for
// a few that probe past them.
//
// A program is a few methods, and a method a few sections: a nest of loops, or some plain
// statements. Each section draws its own features, and is written from the templates in
// grammar.go. It is drawn again if it breaks a rule or has what the caller wants to avoid.
package hakogen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/program/tree"
)

// Options steers Generate. The zero value gives the default.
type Options struct {
	// Sections is the most nests and runs of statements in a program.
	Sections int
	// Depth is the deepest that loops nest.
	Depth int
	// Avoid, if set, is shown each method as it grows. A section that makes it return true is left out.
	Avoid func(*hako.File) bool
}

// The defaults of Options.
const (
	DefaultSections = 3
	DefaultDepth    = 3
)

// Generate returns the program that the source's choices lead to.
func Generate(source gen.Source, options Options) *hako.File {
	options.Sections, options.Depth = cmp.Or(options.Sections, DefaultSections), cmp.Or(options.Depth, DefaultDepth)
	g := &generator{Source: source, Options: options}
	source.Section()
	main := &hako.Box{Kind: hako.StaticBox, Name: "Main"}
	worker := *library().worker
	left := 1 + g.Intn(options.Sections)
	var calls []string
	for left > 1 && g.chance(50) {
		sections := 1 + g.Intn(min(left-1, 2))
		left -= sections
		owner := main
		if g.chance(25) {
			owner = &worker
		}
		calls = append(calls, g.helper(owner, sections)...)
	}
	g.variables = nil
	body := slices.Concat(g.sections(nil, left), parse(strings.Join(calls, ";")), parse("return 0"))
	main.Methods = append(main.Methods, &hako.Method{Name: "main", Body: &hako.Block{Stmts: body}})
	return withLibrary(&worker, main)
}

type generator struct {
	gen.Source
	Options
	names     int
	variables []variable // those in scope, the innermost last
	section
}

// section is the state of the one that is being written.
type section struct {
	features features
	probes   profile.Rules // the rules that it may break
	// declarations are of the variables that it needed and did not find. They go before it.
	declarations []string
	declared     []variable
	loops        []loop
	blocks       int // how deep in them
	scope        int // where the variables of the innermost start
	nesting      int // of templates of expressions
	budget       int // the statements left
}

func (g *generator) chance(percent int) bool { return g.Intn(100) >= 100-percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.Intn(len(choices))] }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// helper adds a method to a box, and returns statements that call it.
func (g *generator) helper(owner *hako.Box, sections int) []string {
	method := &hako.Method{Name: g.fresh("f"), Params: []hako.Param{{Name: "p"}, {Name: "q"}}}
	g.variables = []variable{{name: "p", kind: "int"}, {name: "q", kind: "int", fixed: true}}
	receiver := "Main"
	if owner.Kind == hako.InstanceBox {
		receiver, g.variables = "new Worker(1)", append(g.variables, variable{name: "me", kind: "box", fixed: true})
	}
	body := g.sections(method.Params, sections)
	ints := slices.DeleteFunc(slices.Clone(g.variables), func(v variable) bool { return v.kind != "int" })
	method.Body = &hako.Block{Stmts: append(body, parse("return "+pick(g, ints...).name)...)}
	owner.Methods = append(slices.Clip(owner.Methods), method)
	call := func() string { return fmt.Sprintf("print(%s.%s(%d, %d))", receiver, method.Name, g.Intn(4), g.Intn(4)) }
	return []string{call(), call()}
}

// sections writes a method's body, up to its return.
func (g *generator) sections(params []hako.Param, count int) []hako.Stmt {
	const mostTries = 12
	var body []hako.Stmt
	for range count {
		g.Section()
		for range mostTries {
			before := slices.Clone(g.variables)
			added := parse(g.writeSection())
			longer := &hako.Block{Stmts: slices.Concat(body, added)}
			if profile.BrokenBy(&hako.Block{Stmts: added})&^g.probes == 0 && !g.avoids(params, longer) {
				body = longer.Stmts
				break
			}
			g.variables = before
		}
	}
	return body
}

func (g *generator) avoids(params []hako.Param, body *hako.Block) bool {
	main := &hako.Box{Kind: hako.StaticBox, Name: "Main", Methods: []*hako.Method{{Name: "main", Params: params, Body: body}}}
	return g.Avoid != nil && g.Avoid(withLibrary(main))
}

// writeSection returns some statements, and then prints of the variables that they mention.
func (g *generator) writeSection() string {
	g.section = section{features: g.drawFeatures(), budget: 2 + g.Intn(11)}
	var text string
	switch roll := g.Intn(100); {
	case roll < 35:
		text = g.statements(1 + g.Intn(3))
	case roll < 50:
		g.probes = profile.AllRules // an idiom has the shape that the compiler looks for
		text = g.expand(g.choose(idioms))
	default:
		g.probes = g.drawProbes()
		text = g.expand(g.choose(nests))
	}
	g.variables = append(g.variables, g.declared...)
	return strings.Join(g.declarations, "\n") + "\n" + text + "\n" + g.observe(0, text)
}

// probeChances says in how many sections of a thousand each rule may be broken. Those that are seldom enforced get most.
var probeChances = []struct {
	rule   profile.Rules
	chance int
}{
	{profile.ExitWithElse, 110}, {profile.DeepContinue, 50}, {profile.PlainIf, 200}, {profile.BareExit, 30}, {profile.OddEndless, 40},
	{profile.OddCondition, 25}, {profile.OddHeader, 10}, {profile.RichTernary, 2}, {profile.BitsInLoop, 2}, {profile.SugarInLoop, 2},
}

func (g *generator) drawProbes() profile.Rules {
	var probes profile.Rules
	for _, probe := range probeChances {
		if g.Intn(1000) >= 1000-probe.chance {
			probes |= probe.rule
		}
	}
	return probes
}

// parse reads statements that the generator wrote.
func parse(text string) []hako.Stmt {
	return mustParse("function f() {\n" + text + "\n}").Functions[0].Body.Stmts
}

func mustParse(text string) *hako.File {
	file, err := hako.Parse("generated.hako", []byte(text))
	if err != nil {
		panic(fmt.Sprintf("a template is wrong: %v\n%s", err, text))
	}
	return file
}

// withLibrary returns a file of these boxes and what they use of the library.
func withLibrary(boxes ...*hako.Box) *hako.File {
	file := *library().file
	file.Boxes = slices.Concat(file.Boxes, boxes)
	return tree.Pruned(&file)
}
