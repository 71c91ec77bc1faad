package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// Raise returns a tree for a valid module, so that the mutators can work on it; or nil if it has an instruction that no node stands for.
// typeOf says what a value of the function at a position held in a run. The tree may mean something else if the module
// relies on its declarations or on a jump back into a loop, so the caller compares the two.
func Raise(m *mir.Module, typeOf func(position int, v mir.Value) mir.Type) *Program {
	entry := m.Main()
	if entry == nil {
		return nil
	}
	// A new main comes first, and calls the old one.
	functions := slices.Insert(slices.DeleteFunc(slices.Clone(m.Functions), func(f *mir.Function) bool { return f == entry }), 0, nil, entry)
	p := &Program{Functions: []*Function{{Body: block(), Result: &Node{Kind: Call, Type: Int, Ref: 1}}}, DirectJumps: true}
	for _, f := range functions[1:] {
		r := &raising{Function: &Function{Body: block(), Result: number(0)}, Info: ssa.Analyze(f), functions: functions, uses: ssa.UseCounts(f)}
		r.declare(func(v mir.Value) mir.Type { return typeOf(slices.Index(m.Functions, f), v) })
		if f == entry {
			r.dropParameters()
		}
		r.Body = r.region(nil)
		if r.failed {
			return nil
		}
		if f != entry {
			r.Name = f.Name
		}
		p.Functions = append(p.Functions, r.Function)
	}
	return p
}

// raising turns one function into a tree, with a variable for each value and a goto for each edge.
type raising struct {
	*Function
	*ssa.Info
	functions []*mir.Function // by their positions in the tree
	uses      []int32
	refs      []int // the variable of each value
	failed    bool
}

func (r *raising) declare(typeOf func(mir.Value) mir.Type) {
	r.refs = make([]int, r.Func.NumValues())
	add := func(v mir.Value, isParameter bool) {
		variable := Variable{Type: max(Int, Type(slices.Index(mirTypes[:], typeOf(v))))}
		if variable.Type >= numTypes {
			variable.Type = Int
		}
		if !isParameter {
			variable.Init = null(variable.Type)
		}
		r.refs[v], r.Variables = len(r.Variables), append(r.Variables, variable)
	}
	for _, v := range r.Func.Params {
		add(v, true)
	}
	for _, in := range r.Reached() {
		if in.Dst != mir.NoValue {
			add(in.Dst, false)
		}
	}
	r.Variables = append(r.Variables, Variable{Type: Int, Init: number(0)}) // mutators expect one
}

// dropParameters is for the entry, which gets the command line no more.
func (r *raising) dropParameters() {
	for _, v := range r.Func.Params {
		r.Variables[r.refs[v]].Init = &Node{Kind: New, Type: Array}
	}
}

// region returns the blocks of a loop, or of the function for nil. In that order all jumps go forwards, but for those that close a loop.
func (r *raising) region(loop *cfg.Loop) *Node {
	made := block()
	for _, node := range r.Order {
		inner := r.Loops().Innermost[node]
		switch {
		case inner == loop:
			made.add(&Node{Kind: Label, Ref: node})
			made.add(r.statements(node)...)
		case inner != nil && inner.Parent == loop && inner.Header == node:
			body := r.region(inner)
			body.Kids[0] = block() // the header's label stands before the loop
			body.add(&Node{Kind: Label, Ref: latchOf(node)})
			made.add(&Node{Kind: Label, Ref: node}, statement(Forever, block(), number(1), body, block()))
		}
	}
	return made
}

// latchOf is the label at the end of the loop with that header.
func latchOf(header int) int { return -1 - header }

func (r *raising) statements(node int) (made []*Node) {
	// A value that is read once, and at once, becomes a part of its reader.
	operands := func(in *mir.Instr) []*Node {
		kids := make([]*Node, len(in.Args))
		for at, v := range slices.Backward(in.Args) {
			kids[at] = r.read(v)
			last := len(made) - 1
			if last >= 0 && r.uses[v] == 1 && made[last].Kind == Assign && made[last].Ref == r.refs[v] {
				kids[at], made = made[last].Kids[0], made[:last]
			}
		}
		return kids
	}
	for _, in := range r.Func.Blocks[node].Instrs {
		switch in.Op {
		case mir.OpConst, mir.OpPhi, mir.OpNop, mir.OpDebug:
		case mir.OpJump:
			made = append(made, r.edge(node, in.Labels[0]))
		case mir.OpBranch:
			choice := statement(If, operands(in)[0], r.edge(node, in.Labels[0]), r.edge(node, in.Labels[1]))
			made = append(made, choice)
		case mir.OpRet:
			result := append(operands(in), null(Int))[0]
			made, r.Result = append(made, statement(Return, result)), null(result.Type)
		default:
			done := r.statement(in, operands(in))
			made = append(made, done)
		}
	}
	return made
}

func (r *raising) read(v mir.Value) *Node {
	t := r.Variables[r.refs[v]].Type
	c, isConstant := r.Const(v)
	if isConstant {
		return &Node{Kind: Literal, Type: t, Const: c}
	}
	return &Node{Kind: Read, Type: t, Ref: r.refs[v]}
}

// edge gives the target's phis their inputs, all at once, and jumps.
func (r *raising) edge(from int, to mir.Label) *Node {
	made, target := block(), r.Node(to)
	var stores []*Node
	for _, phi := range r.Func.Blocks[target].Instrs {
		if phi.Op != mir.OpPhi {
			continue
		}
		input := r.read(phi.Incoming(r.Func.Blocks[from].Label))
		if slices.ContainsFunc(stores, func(store *Node) bool { return input.Kind == Read && store.Ref == input.Ref }) {
			r.Variables = append(r.Variables, Variable{Type: input.Type, Init: null(input.Type), Counter: true})
			made.add(assign(len(r.Variables)-1, input))
			input = &Node{Kind: Read, Type: input.Type, Ref: len(r.Variables) - 1}
		}
		stores = append(stores, assign(r.refs[phi.Dst], input))
	}
	jump := &Node{Kind: Goto, Ref: target}
	if r.Rank[target] <= r.Rank[from] {
		jump.Ref = latchOf(target)
	}
	made.add(append(stores, jump)...)
	return made
}

func (r *raising) statement(in *mir.Instr, kids []*Node) *Node {
	n := &Node{Type: Int, Operator: in.Operator, Name: in.Name, Kids: kids}
	if in.Dst != mir.NoValue {
		n.Type = r.Variables[r.refs[in.Dst]].Type
	}
	callee := slices.IndexFunc(r.functions, func(f *mir.Function) bool { return f != nil && f.Name == in.Name && len(f.Params) == len(kids) })
	switch {
	case in.Operator != mir.NoOperator && in.Operator.Op() == in.Op:
		n.Kind = Apply
	case in.Op == mir.OpFieldSet:
		n.Kind, n.Type = SetField, None
	case in.Op == mir.OpNewBox && len(kids) == 0 && n.Type.isReference():
		n.Kind = New
	case in.Op == mir.OpCall && mir.IsPrint(in.Name) && len(kids) == 1 && in.Dst == mir.NoValue:
		n.Kind, n.Type, n.Name = Print, None, ""
	case in.Op == mir.OpCall && in.Extern:
		n.Kind = Extern
	case in.Op == mir.OpCall && callee > 0:
		n.Kind, n.Ref, n.Name = Call, callee, ""
	case in.Op == mir.OpMethod && in.Dst == mir.NoValue:
		n.Kind, n.Type = Method, None
	default:
		r.failed = r.failed || in.Op == mir.OpCall || !slices.Contains(ops[:], in.Op)
		n.Kind = Kind(max(0, slices.Index(ops[:], in.Op)))
	}
	switch {
	case n.Type == None:
		return n
	case in.Dst == mir.NoValue:
		return statement(Discard, n)
	}
	return assign(r.refs[in.Dst], n)
}
