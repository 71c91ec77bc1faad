package tree

import (
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// Lowered is a program with its module.
type Lowered struct {
	*Program
	Module *mir.Module

	origins map[*mir.Instr]*Node
}

// Lower returns the program as a valid module, whose functions are in the program's order.
func (p *Program) Lower() *Lowered {
	lowered := &Lowered{Program: p, Module: &mir.Module{}, origins: make(map[*mir.Instr]*Node, 64)}
	signatures := p.signatures()
	for i := range p.Functions {
		if signatures[i].name != "" {
			lowered.Module.Functions = append(lowered.Module.Functions, p.lowerFunction(i, signatures, lowered.origins))
		}
	}
	return lowered
}

// LowerMain returns the first function alone.
func (p *Program) LowerMain() *mir.Function { return p.lowerFunction(0, p.signatures(), nil) }

// Subjects returns the module's functions, but for a main that only supplies inputs.
func (l *Lowered) Subjects() []*mir.Function {
	return l.Module.Functions[min(1, len(l.Module.Functions)-1):]
}

// IsNear reports whether, in the parent of a mutant, the optimizer rewrote this instruction.
func (l *Lowered) IsNear(in *mir.Instr) bool { return l.origins[in] != nil && l.origins[in].near }

// Mark records the kind of a rewrite that the optimizer made at one of the module's instructions.
func (l *Lowered) Mark(in *mir.Instr, kind string) {
	origin := l.origins[in]
	if origin != nil && !slices.Contains(origin.rewrites, kind) {
		origin.rewrites = append(origin.rewrites, kind)
	}
}

// signature is how a function is called. One that nothing calls has no name.
type signature struct {
	name string
	// passed says which of the parameters are kept: inputs that nothing reads would only cost.
	passed []bool
}

func (p *Program) signatures() []signature {
	signatures := make([]signature, len(p.Functions))
	var reach func(*Node)
	reach = func(n *Node) {
		if n.Kind != Call || signatures[n.Ref].name != "" {
			return
		}
		callee, s, count := p.Functions[n.Ref], &signatures[n.Ref], 0
		mentioned := callee.mentioned()
		for _, ref := range callee.parameters() {
			passed := mentioned[ref] || n.Ref > 1
			s.passed = append(s.passed, passed)
			if passed {
				count++
			}
		}
		s.name = fmt.Sprintf("Small.f%d/%d", n.Ref, count)
		callee.walk(reach)
	}
	signatures[0].name = "main"
	p.Functions[0].walk(reach)
	return signatures
}

// lowering builds one function. Its Block is nil where control cannot come.
type lowering struct {
	*mir.Builder
	program    *Program
	function   *Function
	signatures []signature
	origins    map[*mir.Instr]*Node
	values     []mir.Value // of each variable, here
	constants  []*mir.Instr
	loop       *exits
}

// edge is a jump or one side of a branch, whose target is not made yet.
type edge struct {
	from   *mir.Block
	side   int
	values []mir.Value
}

type exits struct{ breaks, continues []edge }

func (p *Program) lowerFunction(position int, signatures []signature, origins map[*mir.Instr]*Node) *mir.Function {
	f := p.Functions[position]
	l := &lowering{Builder: mir.NewFunction(signatures[position].name, 0), program: p, function: f, signatures: signatures, origins: origins}
	l.values = make([]mir.Value, len(f.Variables))
	for i, ref := range f.parameters() {
		if signatures[position].passed[i] {
			l.values[ref] = l.Func.NewValue()
			l.Func.Params = append(l.Func.Params, l.values[ref])
		}
	}
	for ref, mentioned := range f.mentioned() {
		if mentioned && f.Variables[ref].Init != nil {
			l.values[ref] = l.value(f.Variables[ref].Init)
		}
	}
	l.statement(f.Body)
	if l.Block != nil {
		for _, shown := range f.ShownValues() {
			l.Print(l.value(shown))
		}
		l.Ret(l.value(f.Result))
	}
	entry := l.Func.Blocks[0]
	entry.Instrs = append(l.constants, entry.Instrs...)
	prune(l.Func)
	return l.Func
}

// ShownValues lists what the function prints at its end: the variables that may have changed.
func (f *Function) ShownValues() (values []*Node) {
	assigned, mentioned := f.assigned(f.Body), f.mentioned()
	for ref, v := range f.Variables {
		isResult := f.Result.Kind == Read && f.Result.Ref == ref && !v.Type.isReference()
		mayChange := assigned[ref] || v.Type.isReference() && v.Init != nil
		if !v.Shown || !mayChange || isResult || !mentioned[ref] {
			continue
		}
		switch value := (&Node{Kind: Read, Type: v.Type, Ref: ref}); v.Type {
		case Map:
			values = append(values, method(Array, "values", value))
		case Box:
			for _, field := range fields {
				values = append(values, &Node{Kind: GetField, Type: Int, Name: field, Kids: []*Node{value}})
			}
		default:
			values = append(values, value)
		}
	}
	return values
}

// prune deletes the phis that choose nothing, and the phis and constants that nothing reads.
func prune(f *mir.Function) {
	for again := true; again; {
		same := ssa.NewSubstitution(f)
		for _, in := range f.Instrs() {
			if in.Op != mir.OpPhi {
				continue
			}
			only := onlyInput(in)
			if only != mir.NoValue && same.Resolve(only) != in.Dst {
				same[in.Dst] = only
			}
		}
		again = same.Apply(f)
	}
	ssa.DeleteUnused(f, func(in *mir.Instr) bool { return in.Op == mir.OpPhi || in.Op == mir.OpConst })
}

func onlyInput(phi *mir.Instr) (only mir.Value) {
	for _, v := range phi.Args {
		if v == phi.Dst || v == only {
			continue
		}
		if only != mir.NoValue {
			return mir.NoValue
		}
		only = v
	}
	return only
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

var ops = [numKinds]mir.Op{Select: mir.OpSelect, Copy: mir.OpCopy, Method: mir.OpMethod, GetField: mir.OpFieldGet, Is: mir.OpTypeCheck}

func (l *lowering) value(n *Node) mir.Value {
	switch n.Kind {
	case Literal:
		return l.constant(n)
	case Read:
		return l.values[n.Ref]
	case Choose, AndAlso, OrElse:
		return l.choice(n)
	case New:
		return l.reference(n)
	case Apply:
		l.Apply(n.Operator, l.operands(n.Kids)...)
	case Call:
		var args []mir.Value
		for i, passed := range l.signatures[n.Ref].passed {
			if passed {
				args = append(args, l.value(n.Kids[i]))
			}
		}
		l.Call(l.signatures[n.Ref].name, args...)
	default:
		l.Define(ops[n.Kind], n.Name, l.operands(n.Kids)...)
	}
	return l.note(n).Dst
}

var (
	boxNames = [numTypes]string{Array: "ArrayBox", Shelf: "ArrayBox", Map: "MapBox", Box: "Pair"}
	fields   = []string{"x", "y"}
)

func (l *lowering) reference(n *Node) mir.Value {
	contents := l.operands(n.Kids)
	made := l.NewBox(boxNames[n.Type])
	l.note(n)
	for i, v := range contents {
		switch {
		case n.Type == Box:
			l.Effect(mir.OpFieldSet, fields[i%len(fields)], made, v)
		case n.Type != Map:
			l.Effect(mir.OpMethod, "push", made, v)
		case i%2 == 1:
			l.Effect(mir.OpMethod, "set", made, contents[i-1], v)
		}
		l.note(n)
	}
	return made
}

func (l *lowering) statement(n *Node) {
	if l.Block == nil {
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
