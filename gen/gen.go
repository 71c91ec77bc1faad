// Package gen makes random MIR programs that are valid and finish by
// construction, run most of their code, and print all that they compute.
//
// A program is a series of statements, each built by a policy: the pattern
// that some rewrite looks for, or a near miss on which that rewrite would be
// wrong. Each program switches some features off and favours some policies, so
// that rare combinations are not drowned by common ones.
package gen

import (
	"context"
	"fmt"

	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// The defaults and bounds of Options.
const (
	DefaultSize = 330
	MaxSize     = 1_000_000
	MaxDepth    = 8
)

// Options steers the generator. The zero Options gives the default programs.
type Options struct {
	// Size is roughly the number of instructions.
	Size int
	// Depth is the deepest that loops nest.
	Depth int
	// Without holds default features to leave out, and With features for every program to have.
	Without, With Features
	// Ints and Strings are constants to use besides the generator's own. The strings must be UTF-8.
	Ints    []int64
	Strings []string

	preset profile.Profile // set by Steer
}

// Check reports a setting that is out of range.
func (o Options) Check() error {
	if o.Size < 0 || o.Size > MaxSize {
		return fmt.Errorf("the size must be between 1 and %d", MaxSize)
	}
	if o.Depth < 0 || o.Depth > MaxDepth {
		return fmt.Errorf("the depth must be between 1 and %d", MaxDepth)
	}
	return nil
}

// program is the state that the functions of one module share.
type program struct {
	Source
	options  Options
	features Features
	module   *mir.Module

	policies []*policy // each as often as its weight in this program
	// core is the number of elements that every shared array has at least, and
	// the number of keys from 0 up that every shared map has.
	core int64
	// The share, in percent, of uses that go through a copy; of collections that a
	// loop carries in a phi without changing them; and of ints that are printed, not summed.
	copyRate, carryRate, printRate int

	// shrinks allows pop, delete and clear in some policies. Many a proof needs a module without any.
	shrinks bool

	helpers []*helper
	made    map[string]bool // the fixed functions that the module has so far
	// makesBox and tableCalls say which of tableBoxes the program makes, and which of their methods it calls.
	makesBox   [len(tableBoxes)]bool
	tableCalls []string
	// declaresBoxes is set once the program relies on a declaration.
	declaresBoxes bool
}

// Generate returns the program that the source's choices lead to.
func Generate(source Source, options Options) *mir.Module {
	if options.Size == 0 {
		options.Size = DefaultSize
	}
	if options.Depth == 0 {
		options.Depth = MaxDepth
	}
	m := generate(source, options)
	if options.preset.Refuses&profile.Departures == 0 {
		return m
	}
	// Features keep out what a text can show. Whether a run meets a departure can depend on its values.
	const mostRetries = 20
	wanted := options.Profile()
	for retries := 0; retries < mostRetries && !wanted.Takes(context.Background(), m, outcome.Setup{}); retries++ {
		m = generate(source, options)
	}
	return m
}

func generate(source Source, options Options) *mir.Module {
	p := &program{Source: source, options: options, module: &mir.Module{}}
	p.Section()
	p.chooseStyle()
	p.main()
	p.defineBoxMethods()
	if p.declaresBoxes {
		p.declareBoxes()
	}
	p.Section()
	p.disguise()
	return p.module
}

func (p *program) chooseStyle() {
	p.features = DefaultFeatures&^p.options.Without | p.options.With
	for feature := Features(1); feature <= DefaultFeatures; feature <<= 1 {
		if p.chance(7) && feature&(p.options.With|Arrays) == 0 {
			p.features &^= feature
		}
	}
	p.core = oneOf[int64](p, 2, 2, 2, 3, 4)
	p.copyRate, p.carryRate, p.printRate = oneOf(p, 0, 0, 10, 10, 40), oneOf(p, 30, 0, 70, 100), oneOf(p, 100, 0, 50, 80, 100)
	p.shrinks = p.chance(60)
	p.policies = make([]*policy, 0, 4*len(policies))
	for i := range policies {
		weight := policies[i].weight * oneOf(p, 1, 1, 1, 1, 1, 0, 2, 3)
		if i == 0 {
			weight = policies[i].weight
		}
		for ; weight > 0 && p.has(policies[i].needs); weight-- {
			p.policies = append(p.policies, &policies[i])
		}
	}
}

func (p *program) has(features Features) bool { return p.features&features == features }

// chance is true that often, in percent; and false on the simplest choice.
func (p *program) chance(percent int) bool { return p.Intn(100) >= 100-percent }

// between returns an int from low to high, both included.
func (p *program) between(low, high int64) int64 { return low + int64(p.Intn(int(high-low+1))) }

func oneOf[T any](source Source, choices ...T) T { return choices[source.Intn(len(choices))] }

// main builds the entry function, and with it all that it calls.
func (p *program) main() {
	name, params := oneOf(p, "main", "main", "main", "Main.main/0"), 0
	if p.has(Arguments|Arrays) && p.chance(25) {
		name, params = oneOf(p, "main", "Main.main"), 1
	}
	f := p.functionOf(mir.NewFunction(name, params), p.options.Size*9/10)
	f.isMain = true
	f.declareInitial()
	p.Section()
	f.nest(min(oneOf(p, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 6, 7, 8), p.options.Depth))
	for !f.full() {
		p.Section()
		f.statement()
	}
	p.Section()
	f.observeFrom(0)
	if p.has(Traps) && p.chance(45) {
		f.endInTrap()
	} else if p.has(Externs) && p.chance(5) {
		f.exit()
	}
	f.Ret(f.result())
}
