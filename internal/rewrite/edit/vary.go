package edit

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
)

// variation is a way for an int to change from trip to trip. Its start is built before the loop, and each trip then builds the next value.
type variation struct {
	name  string
	needs gen.Features
	start func(b *mir.Builder, first mir.Value) (cell mir.Value)
	next  func(b *mir.Builder, first, cell mir.Value) mir.Value
}

var variations = []variation{
	{"element", gen.Arrays, storeIn("ArrayBox"), countInCell},
	{"entry", gen.Maps, storeIn("MapBox"), countInCell},
	{"length", gen.Arrays, func(b *mir.Builder, _ mir.Value) mir.Value { return b.NewBox("ArrayBox") }, countByLength},
}

func storeIn(box string) func(*mir.Builder, mir.Value) mir.Value {
	return func(b *mir.Builder, first mir.Value) mir.Value {
		cell := b.NewBox(box)
		b.Effect(mir.OpMethod, "set", cell, b.Int(0), first)
		return cell
	}
}

func countInCell(b *mir.Builder, _, cell mir.Value) mir.Value {
	place := b.Int(0)
	now := b.Method("get", cell, place)
	b.Effect(mir.OpMethod, "set", cell, place, b.Apply(mir.Add, now, b.Int(1)))
	return now
}

func countByLength(b *mir.Builder, first, cell mir.Value) mir.Value {
	length := b.Method("length", cell)
	b.Effect(mir.OpMethod, "push", cell, first)
	return b.Apply(mir.Add, first, length)
}

// varyInvariant makes an operand that is the same on all trips of its loop come from memory that the loop changes.
func (e *editor) varyInvariant() *plan {
	at, t, ok := e.anyOperand()
	if !ok || t != mir.TypeInt || e.Depth == 0 || e.weight != nearest {
		return nil
	}
	v, how := e.Args[at], pick.One(e, variations...)
	def := e.side.Def(v)
	if def != nil && def.Node != 0 {
		return nil
	}
	return &plan{sort: "vary " + how.name, detail: e.origin(v) + " at " + change.Shape(e.Instr), needs: how.needs, reads: []mir.Value{v}, vary: &how}
}

// inSameLoop returns an instruction of the optimized form that has stayed in the spot's loop, or nil.
func (e *editor) inSameLoop() *change.Placed {
	innermost := e.side.Forest.Innermost
	for _, in := range e.side.Instrs {
		if innermost[in.Node] == innermost[e.Node] && in.Twin >= 0 && e.pair.After.Instrs[in.Twin].Depth == in.Depth {
			return &e.pair.After.Instrs[in.Twin]
		}
	}
	return nil
}

// apply changes a copy of a side's function, so that v varies in the loop.
func (how *variation) apply(f *mir.Function, side *change.Side, loop *cfg.Loop, v mir.Value) {
	before, trip := &mir.Builder{Func: f, Block: &mir.Block{}}, &mir.Builder{Func: f, Block: &mir.Block{}}
	now := how.next(trip, v, how.start(before, v))
	loops := side.Forest
	for _, in := range side.Instrs {
		if !loops.Contains(loop, in.Node) {
			continue
		}
		reader := f.Blocks[in.Node].Instrs[in.Index]
		for i, read := range reader.Reads() {
			if read == v && (in.Op != mir.OpPhi || loops.Contains(loop, side.Node(in.Labels[i]))) {
				reader.Args[i] = now
			}
		}
	}
	entry, header := f.Blocks[0], f.Blocks[loop.Header]
	pastPhis := slices.IndexFunc(header.Instrs, func(in *mir.Instr) bool { return in.Op != mir.OpPhi })
	header.Instrs = slices.Insert(header.Instrs, pastPhis, trip.Block.Instrs...)
	entry.Instrs = slices.Insert(entry.Instrs, len(entry.Instrs)-1, before.Block.Instrs...)
}
