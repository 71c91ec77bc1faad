// Package edit makes small random changes to MIR, and can make the same change
// to a program and to its optimized form. If the two then differ, the edit has
// broken something that a rewrite relied on, and the optimizer ought to notice.
package edit

import (
	"context"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Twins is a program and its optimized form, ready to be edited. It is safe for concurrent use.
type Twins struct {
	before, after *mir.Module
	spots         []spot
	held          [][]mir.Const // what each value of each function first held in a run
}

// spot is an instruction of the program.
type spot struct {
	pair *change.Pair
	*change.Placed
	weight int
	// role says how the instruction stands to the rewrite.
	role string
}

// nearest is the weight of a spot that was rewritten, or that feeds one.
const nearest = 8

// New prepares the edits of two valid modules, most of which will be near the
// rewrites of one kind, or of any if there is none. To edit one module, give it twice.
func New(ctx context.Context, before, after *mir.Module, kind string, setup outcome.Setup) *Twins {
	t := &Twins{before: before, after: after, held: make([][]mir.Const, len(before.Functions))}
	for i, f := range before.Functions {
		t.held[i] = make([]mir.Const, f.NumValues())
	}
	interp.Run(ctx, before, interp.Options{Setup: setup, Observe: func(function int, v mir.Value, c mir.Const) {
		if t.held[function][v].Type == mir.TypeNull {
			t.held[function][v] = c
		}
	}})
	pairs := change.Match(before, after)
	rewrites := change.Rewrites(pairs)
	isOther := func(r change.Rewrite) bool { return r.Kind() != kind }
	if slices.ContainsFunc(rewrites, func(r change.Rewrite) bool { return !isOther(r) }) {
		rewrites = slices.DeleteFunc(rewrites, isOther)
	}
	for _, pair := range pairs {
		t.addSpots(pair, slices.DeleteFunc(slices.Clone(rewrites), func(r change.Rewrite) bool { return r.Pair != pair }))
	}
	return t
}

func (t *Twins) addSpots(pair *change.Pair, rewrites []change.Rewrite) {
	side := pair.Before
	changed, feeds, blocks := map[*change.Placed]bool{}, map[mir.Value]bool{}, map[int]bool{}
	for _, r := range rewrites {
		near := r.Near()
		if near == nil {
			continue
		}
		changed[near], blocks[near.Node] = true, true
		for _, v := range near.Reads() {
			feeds[v] = true
			for _, deeper := range side.OperandsOf([]mir.Value{v}) {
				feeds[deeper] = true
			}
		}
	}
	for i := range side.Instrs {
		in := &side.Instrs[i]
		s := spot{pair, in, 1, "elsewhere"}
		switch {
		case changed[in]:
			s.weight, s.role = nearest, "changed"
		case feeds[in.Dst]:
			s.weight, s.role = nearest, "feeds"
		case blocks[in.Node]:
			s.weight, s.role = 6, "beside"
		case len(rewrites) > 0:
			s.weight, s.role = 3, "around"
		}
		t.spots = append(t.spots, s)
	}
}

// Edit is one change, made to both modules.
type Edit struct {
	Before, After *mir.Module
	// Sort says roughly what was done, and Detail also how and where. Neither has what is particular to the program.
	Sort, Detail string
	// Shared is set if the optimized form had a place for the change. Otherwise the
	// change is to what was rewritten, and the optimized form is as it was.
	Shared bool
	// Needs holds the features that the change may have brought in.
	Needs gen.Features

	editor *editor
	plan   *plan
}

// Edit makes one. It gives false if the change that it tried does not fit. Both modules are valid.
func (t *Twins) Edit(source pick.Source) (Edit, bool) {
	at, _ := pick.Weighted(source, t.spots, func(s spot) int { return s.weight })
	e := &editor{Source: source, twins: t, spot: at, side: at.pair.Before, held: t.held[at.pair.Before.Position]}
	chosen, _ := pick.Weighted(source, planners, func(p planner) int { return p.weight })
	planned := chosen.plan(e)
	if planned == nil {
		return Edit{}, false
	}
	if planned.insert != nil && t.after != t.before && pick.Chance(source, 20) {
		planned.hideInCall(len(t.before.Functions))
	}
	return e.carryOut(planned)
}

func (e *editor) carryOut(p *plan) (Edit, bool) {
	t := e.twins
	before, ok := p.apply(t.before, e.side, e.Placed, func(v mir.Value) mir.Value { return v })
	if !ok {
		return Edit{}, false
	}
	made := Edit{Before: before, After: t.after, Sort: p.sort, Detail: p.detail, Needs: p.needs, editor: e, plan: p}
	if p.alter != nil {
		made.Sort += ", " + e.role
		made.Detail += " at " + change.Shape(e.Instr)
	}
	if t.after == t.before {
		return made, true
	}
	twin := e.counterpart(p)
	if twin == nil {
		// These nearly always make a difference, so they all count as one sort.
		made.Sort, made.Detail = "alone", made.Sort+" "+made.Detail
		return made, p.alter != nil && e.weight == nearest
	}
	made.After, made.Shared = p.apply(t.after, e.pair.After, twin, func(v mir.Value) mir.Value { return e.pair.ValueAt(v, e.Placed) })
	return made, made.Shared
}

// Control returns the two modules with prints in place of an insertion: a mark,
// and the scalars that it reads. It gives false if the edit is no insertion.
func (made Edit) Control() (before, after *mir.Module, ok bool) {
	if made.plan.insert == nil {
		return nil, nil, false
	}
	e := made.editor
	isReference := func(v mir.Value) bool { return !e.held[v].Type.Set().Within(mir.Scalars) }
	prints := &plan{reads: slices.DeleteFunc(slices.Clone(made.plan.reads), isReference)}
	prints.insert = func(b *mir.Builder, reads []mir.Value) {
		b.Print(b.Int(storedValue))
		for _, v := range reads {
			b.Print(v)
		}
	}
	control, ok := e.carryOut(prints)
	return control.Before, control.After, ok
}

// Trimmed returns the edited program without the constants that nothing reads.
func (made Edit) Trimmed() *mir.Module {
	position := made.editor.side.Position
	f := made.Before.Functions[position].Clone()
	ssa.DeleteUnused(f, func(in *mir.Instr) bool { return in.Op == mir.OpConst })
	return With(made.Before, position, f)
}

// counterpart returns where a plan applies in the optimized form, or nil.
func (e *editor) counterpart(p *plan) *change.Placed {
	if p.vary != nil {
		return e.inSameLoop()
	}
	after := e.pair.After
	if p.alter != nil {
		if e.Twin < 0 {
			return nil
		}
		twin := &after.Instrs[e.Twin]
		if twin.Op != e.Op || twin.Operator != e.Operator || len(twin.Args) != len(e.Args) {
			return nil
		}
		if e.Dst != mir.NoValue && e.side.IsRead(e.Dst) && !after.IsRead(twin.Dst) { // it is only left over
			return nil
		}
		return twin
	}
	// An insertion goes before the next instruction that stayed where it was.
	for _, in := range e.side.Instrs {
		stayed := in.Twin >= 0 && after.Instrs[in.Twin].Depth == in.Depth && in.Op != mir.OpConst
		if in.Node == e.Node && in.Index >= e.Index && stayed {
			return &after.Instrs[in.Twin]
		}
	}
	return nil
}

// plan is a change that can be made on either side.
type plan struct {
	sort, detail string
	needs        gen.Features
	// reads lists the program's values that it needs.
	reads []mir.Value
	// One of these is set. The first two may build instructions, which go before the spot; alter also changes the one there.
	insert func(b *mir.Builder, reads []mir.Value)
	alter  func(b *mir.Builder, reads []mir.Value, in *mir.Instr)
	vary   *variation
	// callee, if set, is a function to add.
	callee *mir.Function
}

// needing adds to what a plan needs, if there is a plan.
func (p *plan) needing(features gen.Features) *plan {
	if p != nil {
		p.needs |= features
	}
	return p
}

// hideInCall puts an insertion into a function of its own, where an optimizer has to look for its effects.
func (p *plan) hideInCall(serial int) {
	b := mir.NewFunction(fmt.Sprintf("Edit.f%d/%d", serial, len(p.reads)), len(p.reads))
	p.insert(b, b.Func.Params)
	b.Ret(mir.NoValue)
	p.callee, p.sort, p.needs = b.Func, p.sort+" in a call", p.needs|gen.Functions
	p.insert = func(b *mir.Builder, reads []mir.Value) { b.Effect(mir.OpCall, p.callee.Name, reads...) }
}

func (p *plan) apply(m *mir.Module, side *change.Side, at *change.Placed, translate func(mir.Value) mir.Value) (*mir.Module, bool) {
	reads := make([]mir.Value, len(p.reads))
	for i, v := range p.reads {
		reads[i] = translate(v)
		if reads[i] == mir.NoValue {
			return nil, false
		}
	}
	f := side.Func.Clone()
	f.MarkEdited()
	if p.vary != nil {
		p.vary.apply(f, side, side.Forest.Innermost[at.Node], reads[0])
	} else {
		p.buildAt(f, at, reads)
	}
	edited := With(m, side.Position, f)
	if p.callee != nil {
		if m.Function(p.callee.Name) != nil {
			return nil, false
		}
		edited.Functions = append(edited.Functions, p.callee)
	}
	return edited, mir.ValidateFunction(f) == nil
}

func (p *plan) buildAt(f *mir.Function, at *change.Placed, reads []mir.Value) {
	block, index := f.Blocks[at.Node], at.Index
	b := &mir.Builder{Func: f, Block: &mir.Block{}}
	if p.alter != nil {
		p.alter(b, reads, block.Instrs[index])
	} else {
		p.insert(b, reads)
	}
	if at.Op == mir.OpPhi { // its inputs must be there before its block is
		block, index = f.Blocks[0], 0
	}
	block.Instrs = slices.Insert(block.Instrs, index, b.Block.Instrs...)
}

// With returns a module that shares all its functions with m, but for one.
func With(m *mir.Module, position int, f *mir.Function) *mir.Module {
	edited := &mir.Module{Functions: slices.Clone(m.Functions), Declarations: m.Declarations, Dialect: m.Dialect, Layout: m.Layout}
	edited.Functions[position] = f
	return edited
}
