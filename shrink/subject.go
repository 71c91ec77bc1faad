package shrink

import (
	"math/bits"
	"sync"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// subject is a module, and what is known of a run of it.
type subject struct {
	*mir.Module
	reducer *reducer
	entry   *mir.Function // nil if there is none
	cost    int
	limits  outcome.Limits
	outcome outcome.Outcome
	profile *interp.Profile
	// The rest is only needed of a subject that is accepted.
	infos  func() []*ssa.Info
	uses   func() [][]int32
	values func() [][]observed
}

// observed is what a value was at run time. A reference has only its type.
type observed struct {
	first, last mir.Const
	defined     bool
}

func (r *reducer) run(m *mir.Module, limits outcome.Limits, observe func(int, mir.Value, mir.Const)) (outcome.Outcome, *interp.Profile) {
	setup := outcome.Setup{Entry: r.Setup.Entry, Args: r.Setup.Args, Env: r.Setup.Env, Limits: limits}
	return interp.Run(r.ctx, m, interp.Options{Setup: setup, Observe: observe, NoteQuirks: r.Profile.NeedsQuirks()})
}

func perFunction[T any](m *mir.Module, of func(*mir.Function) T) func() []T {
	return sync.OnceValue(func() []T {
		all := make([]T, len(m.Functions))
		for i, f := range m.Functions {
			all[i] = of(f)
		}
		return all
	})
}

func (r *reducer) examine(m *mir.Module, limits outcome.Limits) *subject {
	s := &subject{Module: m, reducer: r, cost: cost(m), limits: limits, infos: perFunction(m, ssa.Analyze), uses: perFunction(m, ssa.UseCounts)}
	s.entry, _ = m.Entry(r.Setup.Entry)
	s.outcome, s.profile = r.run(m, limits, nil)
	s.values = sync.OnceValue(func() [][]observed {
		values := perFunction(m, func(f *mir.Function) []observed { return make([]observed, f.NumValues()) })()
		r.run(m, s.limitsForEdits(), func(function int, v mir.Value, c mir.Const) {
			seen := &values[function][v]
			seen.last = c
			if !seen.defined {
				seen.first, seen.defined = c, true
			}
		})
		return values
	})
	return s
}

// limitsForEdits allows an edited module a little more than this one needs.
func (s *subject) limitsForEdits() outcome.Limits {
	const slack = 20_000
	limits := s.limits
	limits.Steps = slack
	if s.outcome.Conclusive() {
		limits.Steps += 2 * s.profile.Steps
	}
	return limits
}

// cost orders modules, so that shrinking ends. It mostly counts instructions.
func cost(m *mir.Module) int {
	total := 0
	for _, box := range m.Boxes {
		total += 1 + len(box.Fields)
	}
	for _, table := range m.Tables {
		total += 1 + len(table.Values)
	}
	for _, f := range m.Functions {
		total += 100 + len(f.Params)
		for _, in := range f.Instrs() {
			switch total += 100 + len(in.Args) + len(in.Labels); in.Op {
			case mir.OpConst:
				total += min(bits.Len64(uint64(in.Const.Bits))+len(in.Const.Text), 9)
			case mir.OpCopy, mir.OpJump, mir.OpRet:
				total += 10
			case mir.OpChecked, mir.OpCheckedCompare:
				total += 21
			default:
				total += 20
			}
		}
	}
	return total
}

// site is the place of an instruction, which is the same in a module's clones.
type site struct{ function, block, index int }

func (at site) in(m *mir.Module) (*mir.Function, *mir.Instr) {
	f := m.Functions[at.function]
	return f, f.Blocks[at.block].Instrs[at.index]
}

// instrs yields the reachable instructions, the later ones first: an edit there frees more of what comes before.
func (s *subject) instrs(yield func(site, *mir.Instr) bool) {
	for function, info := range s.infos() {
		for rank := len(info.Order) - 1; rank >= 0; rank-- {
			instrs := info.Func.Blocks[info.Order[rank]].Instrs
			for index := len(instrs) - 1; index >= 0; index-- {
				if !yield(site{function, info.Order[rank], index}, instrs[index]) {
					return
				}
			}
		}
	}
}

func (s *subject) runs(at site) int64 {
	return s.profile.Functions[at.function].At(at.block, at.index).Runs
}

func (s *subject) isUsed(at site, in *mir.Instr) bool {
	return in.Dst != mir.NoValue && s.uses()[at.function][in.Dst] > 0
}

// edges counts the ways from one block to another.
func (s *subject) edges() int {
	count := 0
	for _, in := range s.instrs {
		if in.Op.IsTerminator() {
			count += len(in.Labels)
		}
	}
	return count
}
