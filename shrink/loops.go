package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// entryConstant returns a constant of the entry block, which it adds if there is none.
func (d *draft) entryConstant(f *mir.Function, c mir.Const) mir.Value {
	for _, in := range f.Blocks[0].Instrs {
		if in.Op == mir.OpConst && in.Const == c {
			return in.Dst
		}
	}
	made := &mir.Instr{Op: mir.OpConst, Dst: f.NewValue(), Const: c}
	f.Blocks[0].Instrs = slices.Insert(f.Blocks[0].Instrs, 0, made)
	return made.Dst
}

// firstValues returns what each value of each function was on its first few definitions.
func (s *subject) firstValues(few int) [][][]mir.Const {
	values := perFunction(s.Module, func(f *mir.Function) [][]mir.Const { return make([][]mir.Const, f.NumValues()) })()
	s.reducer.run(s.Module, s.limitsForEdits(), func(function int, v mir.Value, c mir.Const) {
		if len(values[function][v]) < few {
			values[function][v] = append(values[function][v], c)
		}
	})
	return values
}

// unrollStores swaps a loop for the stores of its first trips, with the values that they had.
func unrollStores(trips int) reduction {
	return func(s *subject) []edit {
		var edits []edit
		exits := s.loopExits()
		if len(exits) == 0 {
			return nil
		}
		values := s.firstValues(trips)
		for _, exit := range exits {
			stores := exit.stores()
			if len(stores) == 0 {
				continue
			}
			edits = append(edits, func(d *draft) {
				takeBranch(exit.site, exit.side)(d)
				d.later = append(d.later, func() { exit.repeatStores(d, stores, values[exit.function], trips) })
			})
		}
		return edits
	}
}

// stores lists those that go with the loop, into objects from outside it.
func (e loopExit) stores() (stores []*mir.Instr) {
	for node, in := range e.info.Reached() {
		if isStore(in) && e.info.Loops().Contains(e.loop, node) && !e.defines(e.info.Root(in.Args[0])) {
			stores = append(stores, in)
		}
	}
	return stores
}

func (e loopExit) defines(v mir.Value) bool {
	return e.info.Loops().Contains(e.loop, int(e.info.Defs[v].Node))
}

func (e loopExit) repeatStores(d *draft, stores []*mir.Instr, values [][]mir.Const, trips int) {
	f := d.Functions[e.function]
	for trip := range trips {
		for _, store := range stores {
			again := &mir.Instr{Op: store.Op, Name: store.Name, ByCallee: store.ByCallee}
			for _, v := range store.Args {
				v = e.info.Root(v)
				seen := values[v]
				if e.defines(v) && trip < len(seen) && canBeConstant(seen[trip]) {
					v = d.entryConstant(f, seen[trip])
				}
				again.Args = append(again.Args, v)
			}
			ssa.InsertBeforeEnd(f.Blocks[e.info.Idom[e.loop.Header]], again)
		}
	}
}

// runLoopsTwice lets a flag end a loop after its second trip, which often frees its counter.
func runLoopsTwice(s *subject) []edit {
	var edits []edit
	readers := s.phiReaders()
	for _, exit := range s.loopExits() {
		latches := exit.info.Latches(exit.loop)
		if len(latches) != 1 || exit.latch() < 0 && exit.block != latches[0] {
			continue
		}
		edits = append(edits, func(d *draft) {
			if exit.latch() >= 0 {
				exit.runOnce(latches[0], readers, false)(d)
			}
			d.later = append(d.later, func() { exit.endByFlag(d, latches[0]) })
		})
	}
	return edits
}

func (e loopExit) endByFlag(d *draft, latchAt int) {
	f := d.Functions[e.function]
	header := f.Blocks[e.loop.Header]
	flag := &mir.Instr{Op: mir.OpPhi, Dst: f.NewValue()}
	for _, pred := range e.info.Preds[e.loop.Header] {
		again := mir.Int(1)
		if pred == latchAt {
			again = mir.Int(0)
		}
		flag.AddIncoming(d.entryConstant(f, again), f.Blocks[pred].Label)
	}
	header.Instrs = slices.Insert(header.Instrs, 0, flag)
	out := e.info.Func.Blocks[e.block].Terminator().Labels[e.side]
	*f.Blocks[latchAt].Terminator() = mir.Instr{Op: mir.OpBranch, Args: []mir.Value{flag.Dst}, Labels: []mir.Label{header.Label, out}}
	d.mergesBlocks = true
}

// copyReturns returns where a block only jumps to a return.
func copyReturns(s *subject) []edit {
	var edits []edit
	for at, in := range s.instrs {
		if in.Op != mir.OpJump {
			continue
		}
		info := s.infos()[at.function]
		target := info.Func.Blocks[info.Node(in.Labels[0])]
		last := len(target.Instrs) - 1
		if target.Instrs[last].Op != mir.OpRet || slices.ContainsFunc(target.Instrs[:last], func(in *mir.Instr) bool { return in.Op != mir.OpPhi }) {
			continue
		}
		ret := target.Instrs[last].Clone()
		for _, phi := range target.Instrs[:last] {
			replaceAll(ret.Args, phi.Dst, phi.Incoming(info.Func.Blocks[at.block].Label))
		}
		edits = append(edits, func(d *draft) {
			f, jump := at.in(d.Module)
			*jump = *ret.Clone()
			d.later = append(d.later, func() {
				ssa.DeleteUnreachable(f)
				ssa.PropagateCopies(f)
			})
		})
	}
	return edits
}
