package prove_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

var (
	wrongPairs  = flag.Int("wrong-pairs", 400, "how many pairs that differ TestNoFalseProof makes")
	solvedShare = flag.Int("solve-every", 40, "one in so many of them also goes to the solver")
	generated   = flag.Uint64("generated", 100, "how many programs TestBuiltInOptimizer generates")
	seed        = flag.Uint64("seed", 1, "the seed of the random tests")
)

// withParameters turns the chosen constants of the entry into parameters, and returns their values.
func withParameters(m *mir.Module, chosen func() bool) (*mir.Module, []outcome.Value) {
	m = m.Clone()
	entry, _ := m.Entry("")
	args := outcome.CommandLine()[:min(len(entry.Params), 1)]
	args = append(args, make([]outcome.Value, len(entry.Params)-len(args))...)
	for _, in := range entry.Instrs() {
		if in.Op == mir.OpConst && chosen() {
			args = append(args, outcome.Value{Const: in.Const})
			entry.Params = append(entry.Params, entry.NewValue())
			*in = mir.Instr{Op: mir.OpCopy, Dst: in.Dst, Args: []mir.Value{entry.Params[len(entry.Params)-1]}}
		}
	}
	return m, args
}

var edgeConstants = []mir.Const{
	{}, mir.Bool(true), mir.Bool(false), mir.Int(0), mir.Int(1), mir.Int(-1), mir.Int(2), mir.Int(3), mir.Int(64), mir.Int(255), mir.Int(1 << 32),
	mir.Int(math.MaxInt64), mir.Int(math.MinInt64), mir.Float(0), mir.Float(math.Copysign(0, -1)), mir.Float(1), mir.Float(-2.5), mir.Float(0x1p63),
	mir.String(""), mir.String("1"), mir.String(" 2 "), mir.String("héllo"), mir.String("l"), mir.String("void"), mir.String("x"),
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

// edit makes one small change, which may leave the module invalid.
func edit(r *rand.Rand, m *mir.Module) {
	f := pick(r, m.Functions)
	for range 2 { // large functions are likelier
		other := pick(r, m.Functions)
		if other.Size() > f.Size() {
			f = other
		}
	}
	var places [][2]int
	for b, block := range f.Blocks {
		for i := range block.Instrs {
			places = append(places, [2]int{b, i})
		}
	}
	at := r.IntN(len(places))
	near := max(0, at-r.IntN(12))
	block, i := f.Blocks[places[at][0]], places[at][1]
	in, other := block.Instrs[i], f.Blocks[places[near][0]].Instrs[places[near][1]]
	switch choice := r.IntN(9); {
	case choice == 0:
		block.Instrs = slices.Delete(block.Instrs, i, i+1)
	case choice == 1 && in.Op != mir.OpPhi: // move it up
		block.Instrs = slices.Delete(block.Instrs, i, i+1)
		target := f.Blocks[places[max(0, at-r.IntN(40))][0]]
		target.Instrs = slices.Insert(target.Instrs, r.IntN(max(len(target.Instrs), 1)), in)
	case choice == 2 && in.Op.IsCall():
		twin := in.Clone()
		twin.Dst = mir.NoValue
		block.Instrs = slices.Insert(block.Instrs, i, twin)
	case choice == 3 && in.Dst != mir.NoValue && other.Dst != mir.NoValue:
		*in = mir.Instr{Op: mir.OpCopy, Dst: in.Dst, Args: []mir.Value{other.Dst}}
	case choice == 4 && len(in.Args) > 0 && other.Dst != mir.NoValue:
		in.Args[r.IntN(len(in.Args))] = other.Dst
	case choice == 5 && len(in.Args) > 1:
		in.Args[0], in.Args[len(in.Args)-1] = in.Args[len(in.Args)-1], in.Args[0]
	case in.Op == mir.OpConst && in.Const.Type == mir.TypeInt && choice > 5:
		in.Const.Bits += int64(2*r.IntN(2) - 1)
	case in.Op == mir.OpConst:
		in.Const = pick(r, edgeConstants)
	case in.Op == mir.OpBinop:
		in.Operator = pick(r, []mir.Operator{mir.Add, mir.Sub, mir.Mul, mir.Div, mir.Mod, mir.And, mir.Or, mir.Xor, mir.Shl, mir.Shr})
	case in.Op == mir.OpCompare:
		in.Operator = pick(r, []mir.Operator{mir.Eq, mir.Ne, mir.Lt, mir.Le, mir.Gt, mir.Ge})
	case in.Op == mir.OpBranch:
		*in = mir.Instr{Op: mir.OpJump, Labels: []mir.Label{pick(r, in.Labels)}}
	case in.Op == mir.OpSelect:
		*in = mir.Instr{Op: mir.OpCopy, Dst: in.Dst, Args: []mir.Value{pick(r, in.Args[1:])}}
	case in.Op == mir.OpCall && mir.HelperNamed(in.Name) != nil:
		in.Name = pick(r, mir.Helpers).Name
	case in.Op == mir.OpMethod:
		in.Name = pick(r, mir.AllMethods(pick(r, []mir.Type{mir.TypeArray, mir.TypeMap, mir.TypeString}))).Names[0]
	}
}

// differsOnSome runs a pair on the arguments, and on a few near them.
func differsOnSome(r *rand.Rand, before, after *mir.Module, entry string, args []outcome.Value) (outcome.Input, bool) {
	input := outcome.Input{Entry: entry, Args: args}
	for range 1 + 3*min(len(args), 4) {
		if differs(before, after, input) {
			return input, true
		}
		input.Args = slices.Clone(args)
		for i := range input.Args {
			if r.IntN(len(args)) == 0 {
				input.Args[i] = outcome.Value{Const: pick(r, edgeConstants)}
			}
		}
	}
	return input, false
}

func TestNoFalseProof(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 0))
	planted := slices.DeleteFunc(append(mutants.All(), mutants.Unguarded), func(m mutants.Mutant) bool { return m.Rewrite == nil })
	counts := map[string]int{}
	for index := uint64(0); counts["planted"]+counts["edited"] < *wrongPairs; index++ {
		program := gen.Generate(gen.Seed(*seed, index), gen.Options{Size: 20 + r.IntN(150)})
		entry, args := "", []outcome.Value(nil)
		optimized, _ := aotprep.Optimizer{}.Optimize(t.Context(), program)
		if index%2 == 0 {
			program, args = withParameters(program, func() bool { return r.IntN(6) == 0 })
			entry = program.Main().Name
			optimized = optimizedForAnyArguments(t, program)
		}
		if index%3 == 0 {
			optimized = inlined(optimized)
		}
		for i := range 16 {
			kind, after := "edited", optimized.Clone()
			if i%2 == 0 {
				kind = "planted"
				after, _ = pick(r, planted).Optimize(t.Context(), program)
			} else {
				edit(r, after)
			}
			if mir.CheckShape(after) != nil || mir.Validate(after) != nil {
				continue
			}
			if r.IntN(4) == 0 {
				renumber(r, after)
			}
			input, wrong := differsOnSome(r, program, after, entry, args)
			if !wrong {
				continue
			}
			counts[kind]++
			help := solver(func(outcome.Input) bool { return true }) // the first model ends the work
			if help != nil && (counts["planted"]+counts["edited"])%*solvedShare == 0 {
				help.Resources /= 10
				counts["also with the solver"]++
			} else {
				help = nil
			}
			if provesAll(t, prove.New(program, after, prove.Options{Entry: entry}), help) {
				t.Fatalf("proved, but differs on %s:\n%s\n%s", input, program.Text(), after.Text())
			}
		}
	}
	t.Log(counts)
}

// inlined puts the body of each function that is called by name, and that no box can take over, in place of the call.
func inlined(m *mir.Module) *mir.Module {
	callees, after := m.Clone(), m.Clone()
	symbols := mir.NewSymbols(callees)
	for _, f := range slices.Concat(callees.Functions, after.Functions) {
		ssa.DeleteUnreachable(f)
	}
	for _, f := range after.Functions {
		ssa.Expand(f, mir.NewFlow(f).Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
			callee := symbols.Callee(in).Function
			if in.Op != mir.OpCall || callee == nil {
				return false
			}
			_, overridable := callee.Overridable()
			if !overridable {
				ssa.Inline(b, callee, in.Dst, in.Args)
			}
			return !overridable
		})
	}
	return after
}

// optimizedForAnyArguments hides the entry, so that the optimizer assumes nothing of its parameters.
func optimizedForAnyArguments(t *testing.T, m *mir.Module) *mir.Module {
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

func TestPlantedBugsAreRefutedFromParameters(t *testing.T) {
	refuted, total := 0, 0
	for _, bug := range mutants.All() {
		if bug.Rewrite == nil || bug.Area == mutants.Incomplete {
			continue
		}
		witness, err := bug.Witness()
		if err != nil {
			t.Fatal(err)
		}
		wrong, _ := bug.Optimize(t.Context(), witness)
		before, after := openWitness(witness, wrong)
		if mir.Validate(after) != nil {
			continue
		}
		total++
		if refutes(t, before, after) {
			refuted++
		} else {
			t.Logf("%s is not refuted", bug.Name)
		}
	}
	t.Logf("%d of %d are refuted", refuted, total)
	if 10*refuted < 9*total {
		t.Errorf("only %d of %d are refuted", refuted, total)
	}
}

// openWitness makes a parameter of each constant that both sides' entries have under one id.
func openWitness(before, after *mir.Module) (*mir.Module, *mir.Module) {
	before, after = before.Clone(), after.Clone()
	original, changed := before.Main(), after.Main()
	for _, in := range original.Instrs() {
		for _, twin := range changed.Instrs() {
			if in.Op != mir.OpConst || twin.Op != mir.OpConst || twin.Dst != in.Dst || twin.Const != in.Const {
				continue
			}
			for f, constant := range map[*mir.Function]*mir.Instr{original: in, changed: twin} {
				f.Params = append(f.Params, f.NewValue())
				*constant = mir.Instr{Op: mir.OpCopy, Dst: constant.Dst, Args: []mir.Value{f.Params[len(f.Params)-1]}}
			}
		}
	}
	return before, after
}

func refutes(t *testing.T, before, after *mir.Module) bool {
	p := prove.New(before, after, prove.Options{Entry: before.Main().Name})
	help := solver(func(input outcome.Input) bool { return differs(before, after, input) })
	if help == nil {
		t.Skip("z3 is not installed")
	}
	for _, name := range p.Changed(t.Context()) {
		result, err := p.Solve(t.Context(), name, *help)
		if err != nil {
			t.Fatal(err)
		}
		if result.Input != nil {
			return differs(before, after, *result.Input)
		}
	}
	return false
}
