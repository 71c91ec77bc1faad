package tree

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/mir"
)

//go:embed idioms.hako
var idiomSource []byte

// idioms holds the programs of that file, each with an empty main.
var idioms = sync.OnceValue(func() (all []*Program) {
	file, err := hako.Parse("idioms.hako", idiomSource)
	if err != nil {
		panic(err)
	}
	for _, box := range file.Boxes {
		p := &Program{Functions: []*Function{{Body: block(), Result: number(0)}}}
		for _, method := range box.Methods {
			p.Functions = append(p.Functions, readIdiom(box, method))
		}
		all = append(all, p)
	}
	return all
})

// idiomReader makes a tree of one method. It knows only as much of the language as the idioms use.
type idiomReader struct {
	*Function
	box   *hako.Box
	names []string // of the variables
}

func readIdiom(box *hako.Box, method *hako.Method) *Function {
	r := &idiomReader{Function: &Function{}, box: box}
	for _, param := range method.Params {
		r.declare(param.Name, nil)
	}
	r.Body = r.block(method.Body)
	last := len(r.Body.Kids) - 1
	r.Body.Kids, r.Result = r.Body.Kids[:last], r.Body.Kids[last].Kids[0]
	return r.Function
}

var initials = [numTypes]string{Array: "abc", Shelf: "g", Map: "m", Box: "pq", Text: "st", Float: "uvw", Bool: "f"}

func typeOfName(name string) Type {
	return Type(max(int(Int), slices.IndexFunc(initials[:], func(letters string) bool { return strings.Contains(letters, name[:1]) })))
}

func (r *idiomReader) declare(name string, first *Node) int {
	r.names, r.Variables = append(r.names, name), append(r.Variables, Variable{Type: typeOfName(name), Init: first})
	return len(r.names) - 1
}

func (r *idiomReader) local(name string, value *Node) *Node {
	first := null(typeOfName(name))
	if first.Type == Int {
		first = number(0)
	}
	return assign(r.declare(name, first), value)
}

func (r *idiomReader) block(b *hako.Block) *Node {
	made := block()
	for _, s := range b.Stmts {
		made.add(r.statement(s))
		r.findCounter(made)
	}
	return made
}

// findCounter makes the statements before a loop and at its end the loop's own, if they set the same variable.
func (r *idiomReader) findCounter(b *Node) {
	at := len(b.Kids) - 1
	loop := b.Kids[at]
	if at == 0 || loop.Kind != While || len(loop.Kids[0].Kids) > 0 {
		return
	}
	body := loop.Kids[2]
	start, step := b.Kids[at-1], body.Kids[len(body.Kids)-1]
	if start.Kind == Assign && step.Kind == Assign && start.Ref == step.Ref {
		loop.Kids[0], loop.Kids[3], r.Variables[start.Ref].Counter = block(start), block(step), true
		b.Kids, body.Kids = append(b.Kids[:at-1], loop), body.Kids[:len(body.Kids)-1]
	}
}

func (r *idiomReader) statement(s hako.Stmt) *Node {
	switch s := s.(type) {
	case *hako.Block:
		return r.block(s)
	case *hako.Local:
		return r.local(s.Name, r.expression(s.Value))
	case *hako.Assign:
		target, value := r.expression(s.Target), r.expression(s.Value)
		if target.Kind == Read {
			return assign(target.Ref, value)
		}
		return &Node{Kind: SetField, Name: target.Name, Kids: append(target.Kids, value)}
	case *hako.If:
		made := statement(If, r.expression(s.Cond), r.block(s.Then), block())
		if s.Else != nil {
			made.Kids[2].add(r.statement(s.Else))
		}
		return made
	case *hako.Loop:
		return statement(While, block(), r.expression(s.Cond), r.block(s.Body), block())
	case *hako.RangeLoop:
		start := r.local(s.Name, r.expression(s.From))
		r.Variables[start.Ref].Counter = true
		counter := &Node{Kind: Read, Type: Int, Ref: start.Ref}
		step := assign(start.Ref, apply(mir.Add, counter.clone(), number(1)))
		return statement(While, block(start), apply(mir.Lt, counter, r.expression(s.To)), r.block(s.Body), block(step))
	case *hako.Continue:
		return statement(Continue)
	case *hako.Return:
		return statement(Return, r.expression(s.Value))
	case *hako.PrintStmt:
		return statement(Print, r.expression(s.Value))
	case *hako.ExprStmt:
		done := r.expression(s.Value)
		if done.Type == None {
			return done
		}
		return statement(Discard, done)
	}
	panic(fmt.Sprintf("an idiom has a %T", s))
}

func (r *idiomReader) expressions(list ...hako.Expr) (all []*Node) {
	for _, e := range list {
		all = append(all, r.expression(e))
	}
	return all
}

var (
	unaryOperators = map[string]mir.Operator{"-": mir.Neg, "!": mir.Not, "~": mir.BitNot}
	logicalKinds   = map[string]Kind{"&&": AndAlso, "||": OrElse}
)

func (r *idiomReader) expression(e hako.Expr) *Node {
	switch e := e.(type) {
	case *hako.Literal:
		return &Node{Kind: Literal, Type: max(Int, literal(e.Value).Type), Const: e.Value}
	case *hako.Name:
		return &Node{Kind: Read, Type: typeOfName(e.Name), Ref: slices.Index(r.names, e.Name)}
	case *hako.Unary:
		operand := r.expression(e.Operand)
		if e.Op == "-" && operand.Const.Type == mir.TypeInt {
			return number(-operand.Const.Bits)
		}
		return apply(unaryOperators[e.Op], operand)
	case *hako.Binary:
		kind, isLogical := logicalKinds[e.Op]
		if isLogical {
			return &Node{Kind: kind, Type: Bool, Kids: r.expressions(e.Left, e.Right)}
		}
		return apply(mir.OperatorNamed(e.Op), r.expressions(e.Left, e.Right)...)
	case *hako.Ternary:
		kids := r.expressions(e.Cond, e.Then, e.Else)
		return &Node{Kind: Choose, Type: kids[1].Type, Kids: kids}
	case *hako.FieldOf:
		at := slices.IndexFunc(fields, func(f field) bool { return f.name == e.Name })
		return &Node{Kind: GetField, Type: fields[at].holds, Name: e.Name, Kids: r.expressions(e.Owner)}
	case *hako.New:
		return &Node{Kind: New, Type: Box, Kids: r.expressions(e.Args...)}
	case *hako.Array:
		return &Node{Kind: New, Type: Array, Kids: r.expressions(e.Items...)}
	case *hako.MethodCall:
		return r.call(e)
	}
	panic(fmt.Sprintf("an idiom has a %T", e))
}

func (r *idiomReader) call(e *hako.MethodCall) *Node {
	callee := slices.IndexFunc(r.box.Methods, func(m *hako.Method) bool { return m.Name == e.Name })
	_, isOwn := e.Receiver.(*hako.Me)
	if isOwn {
		gives := Int
		if typeOfName(e.Name) == Box {
			gives = Box
		}
		return &Node{Kind: Call, Type: gives, Ref: callee + 1, Kids: r.expressions(e.Args...)}
	}
	operands := append(r.expressions(e.Receiver), r.expressions(e.Args...)...)
	at := slices.IndexFunc(productions, func(p production) bool { return p.name == e.Name && p.takes[0] == operands[0].Type })
	return method(productions[at].gives, e.Name, operands...)
}

// restyled returns a copy of an idiom, in which some choices are selects and some loops test at their end.
func (p *Program) restyled(source pick.Source) *Program {
	styled, selects := p.clone(), pick.Chance(source, 55)
	loop := pick.One(source, While, While, While, While, Rotated, DoWhile)
	for _, f := range styled.Functions {
		f.walk(func(n *Node) {
			if n.Kind == Choose && selects {
				n.Kind = Select
			}
			if n.Kind == While {
				n.Kind = loop
			}
		})
	}
	return styled
}

// needs returns the features that a program has.
func (p *Program) needs() (features gen.Features) {
	features = gen.Functions
	for position, f := range p.Functions {
		f.walk(func(n *Node) {
			features |= typeFeatures[n.Type] | operatorFeatures[n.Operator]
			switch {
			case n.Kind == Call && n.Ref <= position:
				features |= gen.Recursion
			case n.Kind == Return || n.Kind == Continue:
				features |= gen.Jumps
			case n.Kind == GetField && n.Type != Int, n.Kind == Assign && n.Kids[0].Type.isReference():
				features |= gen.Aliasing
			}
		})
	}
	return features
}
