// Package setting describes what surrounds an instruction: what it is computed from, what guards
// and uses it, and what it meets in a run. A rewrite goes wrong in a setting that its author did not
// think of, so a search tries each rewrite in as many as it can.
package setting

import (
	"context"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Program is a valid module, as a graph of what flows where. It is not safe for concurrent use.
type Program struct {
	ctx     context.Context
	module  *mir.Module
	setup   outcome.Setup
	items   []item
	byInstr map[*mir.Instr]*item
	// meetings is filled in by a run, which is made only when a pattern needs it.
	meetings []meeting
	hasRun   bool
}

// item is an instruction or a parameter.
type item struct {
	*change.Placed // nil for a parameter
	side           *change.Side
	// shape is what it does, or the sort of a constant.
	shape   uint64
	sources []flow
	users   []*item
	callees []*change.Side
	seen    behaviour
}

// flow is one way by which a value reaches an item.
type flow struct {
	from *item
	way  way
}

// way is the position of an operand, or one of these.
type way int8

const (
	fromBefore way = -1 - iota
	fromLastTrip
	fromCallee
	fromCaller
	fromItself // a parameter gets it in a recursion
)

// New prepares a module. The setup is that of its run.
func New(ctx context.Context, m *mir.Module, setup outcome.Setup) *Program {
	count := m.Size()
	for _, f := range m.Functions {
		count += len(f.Params)
	}
	p := &Program{ctx: ctx, module: m, setup: setup, items: make([]item, 0, count), byInstr: make(map[*mir.Instr]*item, count)}
	sides, values := make([]*change.Side, len(m.Functions)), make([][]*item, len(m.Functions))
	for position, f := range m.Functions {
		sides[position] = change.NewSide(f, position)
		values[position] = p.addItems(sides[position])
	}
	for i := range p.items {
		in := &p.items[i]
		if in.Placed != nil {
			in.linkOperands(values[in.side.Position])
			in.linkCallees(sides, values)
		}
	}
	return p
}

var (
	parameterShape = change.Hash("parameter")
	callShape      = change.Hash("call")
	recursionShape = change.Hash("recursion")
	methodShape    = change.Hash("method")
)

// addItems returns the item of each of the function's values.
func (p *Program) addItems(side *change.Side) []*item {
	values := make([]*item, side.Func.NumValues())
	add := func(in item, v mir.Value) *item {
		p.items = append(p.items, in)
		values[v] = &p.items[len(p.items)-1]
		return values[v]
	}
	for _, param := range side.Func.Params {
		add(item{side: side, shape: parameterShape}, param)
	}
	for i := range side.Instrs {
		in := &side.Instrs[i]
		shape := change.Shape(in.Instr)
		if in.Op == mir.OpConst {
			shape = change.Sort(in.Const)
		}
		p.byInstr[in.Instr] = add(item{Placed: in, side: side, shape: change.Hash(shape)}, in.Dst)
	}
	return values
}

func (in *item) link(from *item, by way) {
	if from != nil { // as for a phi's input from a block that is never reached
		in.sources, from.users = append(in.sources, flow{from, by}), append(from.users, in)
	}
}

func (in *item) linkOperands(values []*item) {
	for at, v := range in.Reads() {
		by := way(min(at, 3))
		if in.Op == mir.OpPhi {
			by = fromBefore
		}
		if in.Op == mir.OpPhi && in.side.Rank[in.side.Node(in.Labels[at])] >= in.side.Rank[in.Node] {
			by = fromLastTrip
		}
		in.link(values[v], by)
	}
}

// linkCallees leads a call's arguments to the parameters, and the returned values back.
func (in *item) linkCallees(sides []*change.Side, values [][]*item) {
	for _, callee := range sides {
		if !in.mayCall(callee.Func) {
			continue
		}
		by := fromCaller
		switch {
		case callee == in.side:
			in.shape, by = recursionShape, fromItself
		case in.Op == mir.OpMethod:
			in.shape = methodShape
		default:
			in.shape = callShape
		}
		in.callees = append(in.callees, callee)
		for at, param := range callee.Func.Params[:min(len(in.Args), len(callee.Func.Params))] {
			values[callee.Position][param].link(values[in.side.Position][in.Args[at]], by)
		}
		for _, ret := range callee.Instrs {
			if ret.Op == mir.OpRet && len(ret.Args) > 0 {
				in.link(values[callee.Position][ret.Args[0]], fromCallee)
			}
		}
	}
}

// mayCall goes by the plainest spelling of a name, which is enough to steer by.
func (in *item) mayCall(f *mir.Function) bool {
	if in.Op != mir.OpMethod {
		return in.Op == mir.OpCall && in.Name == f.Name
	}
	_, method, _ := strings.Cut(f.Name, ".")
	method, _, _ = strings.Cut(method, "/")
	return method == in.Name
}

func (in *item) is(op mir.Op) bool { return in.Placed != nil && in.Op == op }

// slice lists the item and what it is computed from, to that depth, without the constants.
func (in *item) slice(depth int) []*item {
	all := []*item{in}
	for start := 0; depth > 0; depth-- {
		level := all[start:]
		start = len(all)
		for _, user := range level {
			for _, source := range user.sources {
				if !source.from.is(mir.OpConst) && !slices.Contains(all, source.from) {
					all = append(all, source.from)
				}
			}
		}
	}
	return all
}

// leaves reports whether a user lies outside the item's loop.
func (in *item) leaves(user *item) bool {
	if in.Placed == nil || user.Placed == nil || in.side != user.side || in.Depth == 0 {
		return false
	}
	loops := in.side.Forest
	return !loops.Contains(loops.Innermost[in.Node], user.Node)
}

// origin says roughly how an optimizer may know a value.
func (in *item) origin() uint64 {
	switch {
	case in.Placed == nil, in.is(mir.OpNewBox), in.is(mir.OpSelect), len(in.callees) > 0:
		return in.shape
	case in.Op == mir.OpPhi:
		return 1 + bit(slices.ContainsFunc(in.sources, func(f flow) bool { return f.way == fromLastTrip }))
	case in.Op == mir.OpConst:
		return 3 + bit(in.Const.Type == mir.TypeInt)
	case in.Op == mir.OpMethod || in.Op == mir.OpFieldGet:
		return 5
	}
	return 6
}

func bit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// flags packs some truths into a number.
func flags(truths ...bool) (packed uint64) {
	for _, holds := range truths {
		packed = 2*packed + bit(holds)
	}
	return packed
}
