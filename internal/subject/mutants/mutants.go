// Package mutants holds planted bugs, by which the generator is measured. Each
// is a stand-alone wrong rewrite of MIR, or of the low-level IR, of a kind that
// real optimizers have had. The real passes hold no switch for any of them.
package mutants

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
)

// Mutant is one planted bug.
type Mutant struct {
	Name string
	// Area is the kind of mistake, and About this one in a line.
	Area, About string
	// Rewrite changes a module in place. It is nil for a bug in the back end, which has Tamper.
	Rewrite func(*mir.Module)
	Tamper  native.Tamper
	// Needs holds the features without which it does not show, if they are off by default.
	Needs gen.Features
}

// The areas whose mutants are no wrong rewrite of MIR.
const (
	// Incomplete mutants are exact, but leave hot calls generic.
	Incomplete = "incomplete"
	Lowering   = "lowering"
)

// All lists the planted bugs.
func All() []Mutant {
	return slices.Concat(typingBugs, guardBugs, aliasingBugs, hoistingBugs, redundancyBugs, deadCodeBugs, algebraBugs, builtinBugs, phiBugs, rareBugs, loweringBugs, incompletePasses)
}

// Named returns the planted bugs with these names, among which Unguarded counts.
func Named(names ...string) ([]Mutant, error) {
	known := append(All(), Unguarded)
	chosen := make([]Mutant, len(names))
	for i, name := range names {
		at := slices.IndexFunc(known, func(m Mutant) bool { return m.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("no planted bug named %q", name)
		}
		chosen[i] = known[at]
	}
	return chosen, nil
}

// Optimize applies the mutant to a copy of m.
func (mutant Mutant) Optimize(_ context.Context, m *mir.Module) (*mir.Module, error) {
	if mutant.Rewrite == nil {
		return m, nil
	}
	m = m.Clone()
	mutant.Rewrite(m)
	return m, nil
}

// Combine returns a mutant that has all of these rewrites.
func Combine(mutants ...Mutant) Mutant {
	return Mutant{Rewrite: func(m *mir.Module) {
		for _, mutant := range mutants {
			mutant.Rewrite(m)
		}
	}}
}

//go:embed witnesses
var witnesses embed.FS

// Witness returns a small program on which the mutant goes wrong.
func (mutant Mutant) Witness() (*mir.Module, error) {
	text, err := witnesses.ReadFile("witnesses/" + mutant.Name + ".mir")
	if err != nil {
		return nil, err
	}
	return mir.ParseText(string(text))
}

// eachFunction makes a rewrite of modules from one of functions.
func eachFunction(rewrite func(*ssa.Info)) func(*mir.Module) {
	return func(m *mir.Module) {
		for _, f := range m.Functions {
			ssa.DeleteUnreachable(f)
			rewrite(ssa.Analyze(f))
		}
	}
}

// eachInstr makes one from a rewrite of instructions, which may build new ones before the instruction.
func eachInstr(rewrite func(info *ssa.Info, b *mir.Builder, in *mir.Instr)) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		ssa.Expand(info.Func, info.Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
			rewrite(info, b, in)
			return false
		})
	})
}

func becomeHelper(in *mir.Instr, name string) {
	*in = mir.Instr{Op: mir.OpCall, Extern: true, Dst: in.Dst, Name: "nyash." + name, Args: in.Args}
}

func isMethod(in *mir.Instr, name string, argc int) bool {
	return in.Op == mir.OpMethod && in.Name == name && len(in.Args) == 1+argc
}

func isLength(in *mir.Instr) bool {
	return in.Op == mir.OpMethod && len(in.Args) == 1 && mir.MethodAccess(mir.TypeArray, in.Name) == mir.ArrayLen
}

func isGet(in *mir.Instr) bool { return isMethod(in, "get", 1) }

func divides(in *mir.Instr) bool { return in.Operator.IsDivision() }

func always(*mir.Instr) bool { return true }
