package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

func takeBranch(at site, side int) edit {
	return func(d *draft) {
		_, in := at.in(d.Module)
		if in.Op == mir.OpBranch {
			ssa.TakeBranch(in, side)
		}
	}
}

// dropUnreached takes out the functions that never ran, and the sides of branches that were never taken.
func dropUnreached(s *subject) []edit {
	edits := dropFunctions(s)
	for at, in := range s.instrs {
		if in.Op != mir.OpBranch || s.runs(at) == 0 {
			continue
		}
		for side, label := range in.Labels {
			if s.runs(site{at.function, s.infos()[at.function].Node(label), 0}) == 0 {
				edits = append(edits, takeBranch(at, 1-side))
			}
		}
	}
	return edits
}

// earlyReturns has an edit for each instruction of the largest function that ran, in order, which returns there.
func earlyReturns(s *subject) []edit {
	largest, most := 0, 0
	for i, f := range s.Functions {
		size := f.Size()
		if size > most && s.runs(site{function: i}) > 0 {
			largest, most = i, size
		}
	}
	var edits []edit
	for at, in := range s.instrs {
		if at.function == largest && in.Op != mir.OpPhi && s.runs(at) > 0 {
			edits = append(edits, func(d *draft) {
				block := d.Functions[largest].Blocks[at.block]
				block.Instrs = append(block.Instrs[:at.index], &mir.Instr{Op: mir.OpRet})
			})
		}
	}
	slices.Reverse(edits)
	return edits
}

func takeSide(side int) reduction {
	return func(s *subject) []edit {
		var edits []edit
		for at, in := range s.instrs {
			if in.Op == mir.OpBranch {
				edits = append(edits, takeBranch(at, side))
			}
		}
		return edits
	}
}

// loopExit is a branch that may leave a loop, and the side that does.
type loopExit struct {
	site
	side int
	info *ssa.Info
	loop *cfg.Loop
}

func (s *subject) loopExits() []loopExit {
	var exits []loopExit
	for at, in := range s.instrs {
		info := s.infos()[at.function]
		loop := info.Loops().Innermost[at.block]
		if in.Op == mir.OpBranch && loop != nil {
			side := slices.IndexFunc(in.Labels, func(l mir.Label) bool { return !info.Loops().Contains(loop, info.Node(l)) })
			if side >= 0 {
				exits = append(exits, loopExit{at, side, info, loop})
			}
		}
	}
	return exits
}

// skipLoops leaves loops at their first chance.
func skipLoops(s *subject) []edit {
	var edits []edit
	for _, exit := range s.loopExits() {
		edits = append(edits, takeBranch(exit.site, exit.side))
	}
	return edits
}

// latch returns the one block that jumps back to a loop that is tested at its top, or -1.
func (e loopExit) latch() int {
	latches := e.info.Latches(e.loop)
	if e.block != e.loop.Header || len(latches) != 1 || len(e.info.Succs[latches[0]]) != 1 {
		return -1
	}
	return latches[0]
}

// runOnce makes the loop's body run once and go on to the exit. With keepEdge it
// stays a loop, by a branch back that is never taken.
func (e loopExit) runOnce(latchAt int, readers map[*mir.Instr][]site, keepEdge bool) edit {
	return func(d *draft) {
		f, test := e.in(d.Module)
		header, latch := f.Blocks[e.block], f.Blocks[latchAt]
		if test.Op != mir.OpBranch {
			return
		}
		exit := test.Labels[e.side]
		ssa.TakeBranch(test, 1-e.side)
		*latch.Terminator() = mir.Instr{Op: mir.OpJump, Labels: []mir.Label{exit}}
		if keepEdge {
			never := &mir.Instr{Op: mir.OpConst, Dst: f.NewValue(), Const: mir.Bool(false)}
			*latch.Terminator() = mir.Instr{Op: mir.OpBranch, Args: []mir.Value{never.Dst}, Labels: []mir.Label{header.Label, exit}}
			d.later = append(d.later, func() { ssa.InsertBeforeEnd(latch, never) })
		}
		// After the loop, each of its phis stands for what it would have been on a second trip.
		for _, phi := range e.info.Func.Blocks[e.block].Instrs {
			if phi.Op != mir.OpPhi {
				continue
			}
			for _, user := range readers[phi] {
				_, in := user.in(d.Module)
				if !e.info.Loops().Contains(e.loop, user.block) {
					replaceAll(in.Reads(), phi.Dst, phi.Incoming(latch.Label))
				}
			}
		}
		for _, in := range f.Blocks[e.info.Node(exit)].Instrs {
			if in.Op == mir.OpPhi {
				replaceAll(in.Labels, header.Label, latch.Label)
			}
		}
	}
}

func replaceAll[T comparable](list []T, old, with T) {
	for i := range list {
		if list[i] == old {
			list[i] = with
		}
	}
}

// phiReaders lists the instructions that read each phi.
func (s *subject) phiReaders() map[*mir.Instr][]site {
	readers := map[*mir.Instr][]site{}
	for at, in := range s.instrs {
		for _, arg := range in.Reads() {
			def := s.infos()[at.function].Defs[arg].Instr
			if def != nil && def.Op == mir.OpPhi {
				readers[def] = append(readers[def], at)
			}
		}
	}
	return readers
}

func onceEach(s *subject, keepEdge bool) []edit {
	var edits []edit
	readers := s.phiReaders()
	for _, exit := range s.loopExits() {
		latch := exit.latch()
		if latch >= 0 {
			edits = append(edits, exit.runOnce(latch, readers, keepEdge))
		}
	}
	return edits
}

func runLoopsOnce(s *subject) []edit { return onceEach(s, false) }

// emptyLoops is for a failure that needs a loop, but not its counter.
func emptyLoops(s *subject) []edit { return onceEach(s, true) }

func eachFunction(s *subject, change func(*mir.Function)) []edit {
	var edits []edit
	for i := range s.Functions {
		edits = append(edits, func(d *draft) {
			ssa.DeleteUnreachable(d.Functions[i])
			change(d.Functions[i])
		})
	}
	return edits
}

// tidy merges blocks and propagates copies.
func tidy(s *subject) []edit { return eachFunction(s, ssa.Tidy) }

// mergeBlocks is for a failure that needs its copies.
func mergeBlocks(s *subject) []edit {
	return eachFunction(s, func(f *mir.Function) { ssa.MergeBlocks(f) })
}

// bypassBlocks sends the one predecessor of a block that only jumps straight on, and
// moves constants to the entry block where that leaves such a block.
func bypassBlocks(s *subject) []edit {
	var edits []edit
	for at, in := range s.instrs {
		info := s.infos()[at.function]
		instrs := info.Func.Blocks[at.block].Instrs[:at.index]
		if in.Op != mir.OpJump || at.block == 0 || len(info.Preds[at.block]) != 1 ||
			slices.ContainsFunc(instrs, func(in *mir.Instr) bool { return in.Op != mir.OpConst }) {
			continue
		}
		edits = append(edits, func(d *draft) {
			f, jump := at.in(d.Module)
			block, pred := f.Blocks[at.block], f.Blocks[info.Preds[at.block][0]]
			for i, label := range pred.Terminator().Labels {
				if label == block.Label {
					pred.Terminator().Labels[i] = jump.Labels[0]
				}
			}
			for _, phi := range f.Blocks[info.Node(jump.Labels[0])].Instrs {
				i := slices.Index(phi.Labels, block.Label)
				if phi.Op == mir.OpPhi && i >= 0 {
					phi.AddIncoming(phi.Args[i], pred.Label)
				}
			}
			d.later = append(d.later, func() {
				f.Blocks[0].Instrs, block.Instrs = slices.Insert(f.Blocks[0].Instrs, 0, block.Instrs[:at.index]...), block.Instrs[at.index:]
			})
		})
	}
	return edits
}
