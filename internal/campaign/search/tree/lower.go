package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Lowered is a program with its module.
type Lowered struct {
	*Program
	Module *mir.Module

	*layout
	origins map[*mir.Instr]*Node
}

// Lower returns the program as a valid module, whose functions are in the program's order.
func (p *Program) Lower() *Lowered {
	lowered := &Lowered{Program: p, Module: &mir.Module{}, layout: p.layOut(), origins: make(map[*mir.Instr]*Node, 64)}
	for i := range p.Functions {
		if lowered.signatures[i].name != "" {
			lowered.Module.Functions = append(lowered.Module.Functions, p.lowerFunction(i, lowered.layout, lowered.origins))
		}
	}
	return lowered
}

// LowerMain returns the first function alone.
func (p *Program) LowerMain() *mir.Function { return p.lowerFunction(0, p.layOut(), nil) }

// Subjects returns the module's functions, but for a main that only supplies inputs.
func (l *Lowered) Subjects() []*mir.Function {
	if l.InMain {
		return l.Module.Functions
	}
	return l.Module.Functions[1:]
}

// lowering builds one function. Its Block is nil where control cannot come.
type lowering struct {
	*mir.Builder
	program  *Program
	function *Function
	*layout
	origins   map[*mir.Instr]*Node
	values    []mir.Value // of each variable, here
	constants []*mir.Instr
	loop      *exits
	gotos     []pending
	// operations holds those on scalars, whose results depend on nothing but their operands.
	operations []*mir.Instr
}

// edge is a jump or one side of a branch, whose target is not made yet.
type edge struct {
	from   *mir.Block
	side   int
	values []mir.Value
}

// pending is a goto whose label has not come yet.
type pending struct {
	label int
	edge
}

type exits struct{ breaks, continues, restarts []edge }

func (p *Program) lowerFunction(position int, layout *layout, origins map[*mir.Instr]*Node) *mir.Function {
	f, signature := p.Functions[position], layout.signatures[position]
	l := &lowering{Builder: mir.NewFunction(signature.name, 0), program: p, function: f, layout: layout, origins: origins}
	l.values = make([]mir.Value, len(f.Variables))
	for _, ref := range signature.parameters {
		l.values[ref] = l.Func.NewValue()
		l.Func.Params = append(l.Func.Params, l.values[ref])
	}
	for ref, mentioned := range f.Mentioned() {
		if mentioned && f.Variables[ref].Init != nil {
			l.values[ref] = l.value(f.Variables[ref].Init)
		}
	}
	l.statement(f.Body)
	l.arrive(f.Body, func(pending) bool { return true })
	if l.Block != nil {
		for _, shown := range l.ShownValues(f) {
			l.Print(l.value(shown))
		}
		l.Ret(l.value(f.Result))
	}
	entry := l.Func.Blocks[0]
	entry.Instrs = append(l.constants, entry.Instrs...)
	l.tidy()
	return l.Func
}

// note records that the last instruction came from n, and returns that instruction.
func (l *lowering) note(n *Node) *mir.Instr {
	in := l.Block.Instrs[len(l.Block.Instrs)-1]
	if l.origins != nil {
		l.origins[in] = n
	}
	return in
}

func (l *lowering) constant(n *Node) mir.Value {
	if l.program.LocalConstants {
		l.Const(n.Const)
		return l.note(n).Dst
	}
	at := slices.IndexFunc(l.constants, func(in *mir.Instr) bool { return in.Const == n.Const })
	if at < 0 {
		at = len(l.constants)
		l.constants = append(l.constants, &mir.Instr{Op: mir.OpConst, Dst: l.Func.NewValue(), Const: n.Const})
	}
	return l.constants[at].Dst
}

func (l *lowering) operands(nodes []*Node) []mir.Value {
	values := make([]mir.Value, len(nodes))
	for i, n := range nodes {
		values[i] = l.value(n)
	}
	return values
}

var ops = [numKinds]mir.Op{Select: mir.OpSelect, Copy: mir.OpCopy, Method: mir.OpMethod, GetField: mir.OpFieldGet, Is: mir.OpTypeCheck, Cast: mir.OpTypeCast, CallValue: mir.OpCallValue}

func (l *lowering) value(n *Node) mir.Value {
	switch n.Kind {
	case Literal:
		return l.constant(n)
	case Read:
		return l.values[n.Ref]
	case Choose, AndAlso, OrElse:
		return l.choice(n)
	case FunctionName:
		return l.constant(literal(mir.String(l.signatures[n.Ref].name)))
	case Extern:
		l.Extern(n.Name, l.operands(n.Kids)...)
	case Disguise:
		return l.value(n.Kids[0])
	case New:
		if n.Type == Box {
			return l.box(n)
		}
		return l.collection(n)
	case Apply:
		l.Apply(n.Operator, l.operands(n.Kids)...)
		if n.Type != Text || n.Kids[len(n.Kids)-1].Type == Text {
			l.operations = append(l.operations, l.note(n))
		}
	case Call:
		l.call(n)
	default:
		l.Define(ops[n.Kind], n.Name, l.operands(n.Kids)...)
	}
	return l.note(n).Dst
}

func (l *lowering) call(n *Node) {
	callee, args := l.signatures[n.Ref], l.operands(l.Arguments(n))
	if callee.method == "" {
		l.Call(callee.name, args...)
	} else {
		l.Define(mir.OpMethod, callee.method, args...)
	}
}

func (l *lowering) statement(n *Node) {
	if l.Block == nil && n.Kind != Block && n.Kind != Label {
		return
	}
	switch n.Kind {
	case Block:
		for _, kid := range n.Kids {
			l.statement(kid)
		}
	case Assign:
		v := l.value(n.Kids[0])
		l.values[n.Ref] = v
	case Swap:
		other := n.Kids[0].Ref
		l.values[n.Ref], l.values[other] = l.values[other], l.values[n.Ref]
	case Print:
		l.Print(l.value(n.Kids[0]))
		l.note(n)
	case Discard:
		l.value(n.Kids[0])
	case Method:
		l.Effect(mir.OpMethod, n.Name, l.operands(n.Kids)...)
		l.note(n)
	case SetField:
		l.Effect(mir.OpFieldSet, n.Name, l.operands(n.Kids)...)
		l.note(n)
	case Return:
		l.Ret(l.value(n.Kids[0]))
		l.note(n)
		l.Block = nil
	default:
		l.control(n)
	}
}
