package prove_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

var (
	wrongPairs  = flag.Int("wrong-pairs", 300, "how many pairs that differ TestNoFalseProof makes, besides those near the given ones")
	solvedShare = flag.Int("solve-every", 50, "one in so many of them also goes to the solver")
	seed        = flag.Uint64("seed", 1, "the seed of the random tests")
)

// hunt holds the prover to the interpreter, on pairs that may or may not differ.
type hunt struct {
	*testing.T
	*rand.Rand
	wrong, wrongWithSolver, proved int
}

// Intn makes a hunt a source for the edits.
func (h *hunt) Intn(n int) int { return h.IntN(n) }

// How many inputs a pair is run on. One that is proved gets more, as a false proof could only be there.
const (
	inputsAtFirst  = 6
	inputsIfProved = 12
)

// try fails if a pair is proved, and differs on the arguments or on others near them.
func (h *hunt) try(p pair, args []outcome.Value) {
	if mir.CheckShape(p.after) != nil || mir.Validate(p.after) != nil {
		return
	}
	if h.IntN(4) == 0 {
		p.after = p.after.Clone()
		renumber(h.Rand, p.after)
	}
	input, wrong := h.differsNear(p, args, inputsAtFirst)
	var help *prove.Help
	if wrong {
		h.wrong++
		help = h.someHelp()
	}
	if !provesAll(h, prove.New(p.before, p.after, p.options), help) {
		return
	}
	if !wrong {
		h.proved++
		input, wrong = h.differsNear(p, args, inputsIfProved)
	}
	if wrong {
		h.Fatalf("a pair from %q is proved, but differs on %s:\n%s\n%s", p.name, input, p.before.Text(), p.after.Text())
	}
}

// someHelp gives a solver now and then. Its first model ends the work.
func (h *hunt) someHelp() *prove.Help {
	help := solver(func(outcome.Input) bool { return true })
	if help == nil || h.wrong%*solvedShare != 0 {
		return nil
	}
	h.wrongWithSolver++
	help.Resources /= 10
	return help
}

func (h *hunt) differsNear(p pair, args []outcome.Value, tries int) (outcome.Input, bool) {
	input := outcome.Input{Entry: p.options.Entry, Args: args}
	for range tries {
		if differs(p.before, p.after, input) {
			return input, true
		}
		if len(args) == 0 {
			break
		}
		input.Args = slices.Clone(args)
		for i := range input.Args {
			if h.IntN(len(args)+1) < 2 {
				types := pick(h.Rand, []mir.TypeSet{args[i].Type.Set(), mir.Ints, mir.References, mir.AnyType})
				input.Args[i] = prove.RandomValue(h.Rand, types, input.Args)
			}
		}
	}
	return input, false
}

func TestNoFalseProof(t *testing.T) {
	parts := []struct {
		name    string
		percent int
		round   func(*hunt)
	}{
		{"planted bugs", 10, plantBugs},
		{"edits of optimized programs", 20, editOptimized},
		{"edits of the examples", 35, editingAround(examplePairs(t))},
		{"edits of the witnesses", 35, editingAround(witnessPairs(t))},
		{"edits of the given pairs", 35, editingAround(givenPairs(t))},
	}
	for _, part := range parts {
		if part.round == nil {
			continue
		}
		t.Run(part.name, func(t *testing.T) {
			h := &hunt{T: t, Rand: rand.New(rand.NewPCG(*seed, 0))}
			for 100*h.wrong < part.percent**wrongPairs {
				part.round(h)
			}
			t.Logf("%d pairs differ, of which %d also went to the solver; %d others are proved, and ran alike", h.wrong, h.wrongWithSolver, h.proved)
		})
	}
}

func plantedBugs() []mutants.Mutant {
	return slices.DeleteFunc(mutants.All(), func(m mutants.Mutant) bool { return m.Rewrite == nil || m.Area == mutants.Incomplete })
}

// program generates a pair with no optimized side yet. In half of them, some constants are the entry's arguments.
func (h *hunt) program() (pair, []outcome.Value) {
	p := pair{name: "a generated program", before: gen.Generate(gen.Seed(*seed, h.Uint64()), gen.Options{Size: 20 + h.IntN(100)})}
	if h.IntN(2) == 0 {
		return p, nil
	}
	var args []outcome.Value
	p.before, args = withParameters(p.before, func() bool { return h.IntN(6) == 0 })
	p.options.Entry = p.before.Main().Name
	return p, args
}

func plantBugs(h *hunt) {
	p, args := h.program()
	unharmed := p.before.Text()
	for _, bug := range append(plantedBugs(), mutants.Unguarded) {
		if h.IntN(4) > 0 {
			continue
		}
		p.after, _ = bug.Optimize(h.Context(), p.before)
		if p.after.Text() != unharmed {
			h.try(p, args)
		}
	}
}

func editOptimized(h *hunt) {
	p, args := h.program()
	right := optimized(h, p.before)
	if args != nil {
		right = optimizedForAnyArguments(h, p.before)
	}
	if h.IntN(3) == 0 {
		right = inlined(right)
	}
	for range 12 {
		p.after = right.Clone()
		damage(h.Rand, p.after)
		h.try(p, args)
	}
}

func examplePairs(t *testing.T) []pair {
	var pairs []pair
	for _, e := range examples(t) {
		if e.options.Waive == 0 {
			pairs = append(pairs, e.pair)
		}
	}
	return pairs
}

func witnessPairs(t *testing.T) []pair {
	var pairs []pair
	for _, bug := range plantedBugs() {
		witness, err := bug.Witness()
		if err != nil {
			t.Fatal(err)
		}
		wrong, _ := bug.Optimize(t.Context(), witness)
		pairs = append(pairs, pair{name: bug.Name, before: witness, after: wrong})
	}
	return pairs
}

// editingAround makes pairs near the ones that it is given: with the same edit to both sides, which may
// break what a rewrite relied on, or with an edit to the optimized side alone. It is nil if there are none.
func editingAround(pairs []pair) func(*hunt) {
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return mir.Validate(p.before) != nil || mir.Validate(p.after) != nil })
	if len(pairs) == 0 {
		return nil
	}
	return func(h *hunt) {
		p, args := h.opened(pick(h.Rand, pairs))
		h.try(p, args)
		for range 3 {
			twins := edit.New(h.Context(), p.before, p.after, "", outcome.Setup{Entry: p.options.Entry, Args: args, Limits: limits, MakeUp: true})
			for range 3 {
				made, fits := twins.Edit(h)
				if fits {
					p.before, p.after = made.Before, made.After
					h.try(p, args)
				}
			}
			damaged := p
			damaged.after = p.after.Clone()
			damage(h.Rand, damaged.after)
			h.try(damaged, args)
		}
	}
}

// opened gives a pair arguments. A library gets any for its first function, and a program may get its own constants.
func (h *hunt) opened(p pair) (pair, []outcome.Value) {
	var args []outcome.Value
	switch {
	case p.before.Main() == nil:
		p.options.Entry = p.before.Functions[0].Name
		for range p.before.Functions[0].Params {
			args = append(args, outcome.Value{Const: mir.Int(h.Int64N(5))})
		}
	case p.after.Main() != nil && h.IntN(2) == 0:
		p, args = withSharedParameters(p)
	}
	return p, args
}

// withParameters turns the chosen constants of the entry into parameters, and returns their values.
func withParameters(m *mir.Module, chosen func() bool) (*mir.Module, []outcome.Value) {
	m = m.Clone()
	entry, _ := m.Entry("")
	args := usualArguments(entry)
	for _, in := range entry.Instrs() {
		if in.Op == mir.OpConst && chosen() {
			args = append(args, outcome.Value{Const: in.Const})
			makeParameter(entry, in)
		}
	}
	return m, args
}

// optimizedForAnyArguments hides the entry, so that the optimizer assumes nothing of its parameters.
func optimizedForAnyArguments(t testing.TB, m *mir.Module) *mir.Module {
	library, name := m.Clone(), m.Main().Name
	library.Main().Name = "hidden"
	library.Functions = append(library.Functions, mir.MustParseText("func spare() {\nb0:\n  ret\n}").Functions[0])
	optimized, err := aotprep.Optimizer{}.Optimize(t.Context(), library)
	if err != nil {
		t.Fatal(err)
	}
	optimized.Function("hidden").Name = name
	optimized.Functions = optimized.Functions[:len(optimized.Functions)-1]
	return optimized
}
