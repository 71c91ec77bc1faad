package native

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/speculate"
	"github.com/prepcheck/prepcheck/outcome"
)

// program holds what the functions of one module share while they are lowered.
type program struct {
	*Unit
	tier     Tier
	source   *mir.Module // the job's own
	analysis *typeflow.Analysis
	inputs   signature

	countsSteps, hasWeak, usesEnvironment bool

	funcs map[*typeflow.Function]*lir.Func
	// runsOnce is the entry, unless something calls it.
	runsOnce *typeflow.Function
	// collects is set for the functions during which garbage may be collected.
	collects map[*typeflow.Function]bool
	// countsDepth is set if calls could nest too deep. Each then passes its depth on.
	countsDepth bool
	frameBytes  map[*typeflow.Function]int64     // of its roots
	passed      map[*typeflow.Function]*lir.Expr // where it gets its arguments, if in memory
	tables      map[*mir.Table]int64             // the offset of each
	places      []outcome.Place
	flags       lineFlags
	boxes
}

// A value crosses a call as its bits, after its tag unless its type is known.
func wordsFor(types mir.TypeSet) int {
	_, known := knownTag(types)
	if known {
		return 1
	}
	return 2
}

// knownTag treats a value that is never computed as null.
func knownTag(types mir.TypeSet) (*lir.Expr, bool) {
	if types == 0 {
		return tagOf(mir.TypeNull), true
	}
	t, known := types.Only()
	return tagOf(t), known
}

func tagOf(t mir.Type) *lir.Expr { return lir.Const(int64(t)) }

func (p *program) lower(entry *typeflow.Function) *lir.Func {
	called := slices.DeleteFunc(slices.Clone(p.analysis.Functions), func(f *typeflow.Function) bool { return !f.Called })
	p.surveyCalls(called, entry)
	p.funcs, p.frameBytes = make(map[*typeflow.Function]*lir.Func, len(called)), map[*typeflow.Function]int64{}
	p.passed, p.tables = map[*typeflow.Function]*lir.Expr{}, map[*mir.Table]int64{}
	for _, f := range called {
		params := paramWords(f)
		if p.countsDepth {
			params++
		}
		p.funcs[f] = p.newFunc(params, wordsFor(f.Result.Types))
	}
	p.funcs[entry].Apart = true
	for position, f := range p.analysis.Functions {
		if !f.Called {
			continue
		}
		var original *mir.Function
		if p.tier != Fast && !p.Untraced && !isDispatcher(f.Func) {
			original = p.source.Functions[position]
		}
		p.lowerFunction(f, original)
		if p.options.Tamper != nil {
			p.options.Tamper(p.funcs[f])
		}
	}
	return p.starter(entry)
}

func (p *program) surveyCalls(called []*typeflow.Function, entry *typeflow.Function) {
	positions := map[*typeflow.Function]int{}
	for i, f := range called {
		positions[f] = i + 1
	}
	succs := append([][]int{{positions[entry]}}, make([][]int, len(called))...)
	p.collects, p.runsOnce = map[*typeflow.Function]bool{}, entry
	var collecting []int
	for i, f := range called {
		for _, in := range f.Reached() {
			for _, callee := range f.Callees(in) {
				succs[i+1] = append(succs[i+1], positions[callee])
				if callee == entry {
					p.runsOnce = nil
				}
			}
			if !p.collects[f] && (p.hasWeak || p.leavesGarbage(f, in)) {
				p.collects[f], collecting = true, append(collecting, i+1)
			}
		}
	}
	calls := cfg.New(succs)
	p.countsDepth = len(called) > outcome.MaxCallDepth/2 || len(calls.Loops().Loops) > 0
	p.Recurses = p.Recurses || p.countsDepth
	for ; len(collecting) > 0; collecting = collecting[1:] {
		for _, caller := range calls.Preds[collecting[0]] {
			if caller > 0 && !p.collects[called[caller-1]] {
				p.collects[called[caller-1]], collecting = true, append(collecting, caller)
			}
		}
	}
}

// leavesGarbage reports whether an instruction, done over and over, could fill
// the heap with what is no longer reachable. A safepoint follows each, or in Fast code its block.
func (p *program) leavesGarbage(f *typeflow.Function, in *mir.Instr) bool {
	if p.tier == Quick {
		return false
	}
	switch in.Op {
	case mir.OpNewBox, mir.OpVariantMake, speculate.OpJoin, speculate.OpSubstring, speculate.OpText:
		return true
	case mir.OpMethod:
		return !onlySearches(f, in)
	case mir.OpBinop:
		return f.Types(in.Dst).Has(mir.Strings)
	case mir.OpFieldGet, ssa.OpSureField:
		return f.Types(in.Args[0]).Has(mir.Maps)
	case mir.OpCall, ssa.OpSureHelper:
		return externLeavesGarbage(f, in, p.analysis.Symbols.Callee(in).Extern)
	default:
		return false
	}
}

// endsInSafepoint is for Fast code, which leaves the garbage of a block that runs once to a later safepoint.
func (p *program) endsInSafepoint(f *typeflow.Function, node int) bool {
	if f == p.runsOnce && f.Loops().Depth(node) == 0 {
		return false
	}
	return slices.ContainsFunc(f.Func.Blocks[node].Instrs, func(in *mir.Instr) bool { return p.leavesGarbage(f, in) })
}

// onlySearches reports whether in looks for one string in another, with operands that need no spelling.
func onlySearches(f *typeflow.Function, in *mir.Instr) bool {
	usual := []mir.TypeSet{mir.Strings, mir.Strings, mir.Ints}
	for i, arg := range in.Args {
		if i >= len(usual) || f.Types(arg) != usual[i] {
			return false
		}
	}
	return in.Dst != mir.NoValue && !f.Types(in.Dst).Has(heapTypes)
}

func externLeavesGarbage(f *typeflow.Function, in *mir.Instr, row *mir.Builtin) bool {
	switch {
	case row == nil:
		return false
	case row.Helper != nil:
		return row.Access.Receiver() == mir.TypeMap && len(in.Args) > 1 && f.Types(in.Args[1]).Has(^(mir.Ints | mir.Strings))
	case row.Name() == mir.Print:
		return len(in.Args) > 0 && f.Types(in.Args[0]).Has(mir.Arrays)
	}
	return true
}

// deepest is the depth past which a call traps; in speculative code, gives up.
func (p *program) deepest() int64 {
	if p.tier == Fast {
		return outcome.MaxCallDepth - speculate.InlineDepth
	}
	return outcome.MaxCallDepth
}

// rootBytes bounds the roots of all the calls that can be active at once.
func (p *program) rootBytes() int64 {
	var total, largest, largestDispatcher int64
	for f, bytes := range p.frameBytes {
		total += bytes
		if isDispatcher(f.Func) {
			largestDispatcher = max(largestDispatcher, bytes)
		} else {
			largest = max(largest, bytes)
		}
	}
	if p.countsDepth { // each call may have come through two dispatchers, which do not count
		total += (largest + 2*largestDispatcher) * outcome.MaxCallDepth
	}
	return total
}

// starter builds the function that sets up the runtime, calls entry and reports its result.
func (p *program) starter(entry *typeflow.Function) *lir.Func {
	b, params := lir.NewBuilder(p.newFunc(5, 0))
	l := &lowerer{program: p, Builder: b, depth: lir.Const(0)}
	l.runtime("Start", params[0], params[1], params[2], params[3],
		lir.Const(p.rootBytes()), lir.Const(p.options.FirstCollection), lir.Const(givesUpAt[p.tier]))
	result := l.callFunction(entry, l.readInput(entry, params[4]))
	l.runtime("Finish", result.tag, result.bits)
	b.Finish()
	return b.Func
}

// givesUpAt has, for each tier, a bit for each end of a run that it leaves to
// General. Speculative code may meet traps in another order, does not know
// where it stops, and may reserve memory that it never needs.
var givesUpAt = map[Tier]int64{
	Fast:  1<<outcome.Trapped | 1<<outcome.Unsupported | 1<<outcome.MemoryLimit,
	Quick: 1 << outcome.MemoryLimit,
}
