package source

import (
	"cmp"
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/mir"
)

var (
	unaryTexts   = map[mir.Operator]string{mir.Neg: "-", mir.Not: "!", mir.BitNot: "~"}
	logicalTexts = map[tree.Kind]string{tree.AndAlso: "&&", tree.OrElse: "||"}
)

func (w *writer) exprs(nodes []*tree.Node) (all []hako.Expr) {
	for _, n := range nodes {
		all = append(all, w.expr(n))
	}
	return all
}

func (w *writer) expr(n *tree.Node) hako.Expr {
	switch n.Kind {
	case tree.Literal:
		w.require(n.Const.Type != mir.TypeFloat || math.Abs(n.Const.Float()) <= math.MaxFloat64)
		return &hako.Literal{Value: n.Const}
	case tree.Read:
		return variable(n.Ref)
	case tree.Copy, tree.Disguise:
		return w.expr(n.Kids[0])
	case tree.Apply:
		if len(n.Kids) == 1 {
			return &hako.Unary{Op: unaryTexts[n.Operator], Operand: w.expr(n.Kids[0])}
		}
		w.require(!mayBeBool(n.Kids[0]) || n.Operator.Op() == mir.OpCompare) // only MIR has & and | for bools
		return &hako.Binary{Op: n.Operator.String(), Left: w.expr(n.Kids[0]), Right: w.expr(n.Kids[1])}
	case tree.AndAlso, tree.OrElse:
		w.require(isBool(n)) // in a tree they give an operand, and in source its truth
		return w.condition(n)
	case tree.Choose, tree.Select:
		// Unlike a select, ?: evaluates only one arm, and traps on a null condition.
		w.require(n.Kind == tree.Choose || isBool(n.Kids[0]) && areInert(n.Kids[1:]...))
		return &hako.Ternary{Cond: w.condition(n.Kids[0]), Then: w.expr(n.Kids[1]), Else: w.expr(n.Kids[2])}
	case tree.New:
		return w.reference(n)
	case tree.Method:
		return w.methodCall(w.expr(n.Kids[0]), n)
	case tree.Is:
		return &hako.MethodCall{Receiver: w.expr(n.Kids[0]), Name: "is", Args: []hako.Expr{&hako.Literal{Value: mir.String(n.Name)}}}
	case tree.GetField:
		return w.field(w.expr(n.Kids[0]), n.Name)
	case tree.Call:
		return w.call(n)
	default:
		w.failed = true
		return nil
	}
}

// condition writes an expression of which only the truth counts.
func (w *writer) condition(n *tree.Node) hako.Expr {
	op, isLogical := logicalTexts[n.Kind]
	if !isLogical {
		return w.expr(n)
	}
	return &hako.Binary{Op: op, Left: w.condition(n.Kids[0]), Right: w.condition(n.Kids[1])}
}

// isBool reports whether an expression is sure to give a bool. Its Type only says what it is meant to give.
func isBool(n *tree.Node) bool {
	if n.Kind == tree.AndAlso || n.Kind == tree.OrElse {
		return isBool(n.Kids[0]) && isBool(n.Kids[1])
	}
	isTest := n.Kind == tree.Apply && (n.Operator.Op() == mir.OpCompare || n.Operator == mir.Not)
	return isTest || n.Kind == tree.Literal && n.Const.Type == mir.TypeBool
}

func mayBeBool(n *tree.Node) bool {
	return n.Type == tree.Bool || n.Kind == tree.Disguise && mayBeBool(n.Kids[0])
}

// areInert reports whether it makes no difference if these expressions are evaluated.
func areInert(nodes ...*tree.Node) bool {
	return !slices.ContainsFunc(nodes, func(n *tree.Node) bool {
		isPlain := n.Kind == tree.Literal || n.Kind == tree.Read || n.Kind == tree.New
		return !isPlain || !areInert(n.Kids...)
	})
}

func (w *writer) reference(n *tree.Node) hako.Expr {
	switch n.Type {
	case tree.Array, tree.Shelf:
		if len(n.Kids) == 0 { // the language takes [] only where a type is declared
			return &hako.New{Box: "ArrayBox"}
		}
		return &hako.Array{Items: w.exprs(n.Kids)}
	case tree.Box:
		return w.pair(n)
	case tree.Map:
		made := &hako.Map{}
		for entry := range slices.Chunk(n.Kids, 2) {
			key := entry[0] // source has it as a string, which an int key stands for
			if w.require(len(entry) == 2 && key.Kind == tree.Literal && key.Const.Type == mir.TypeInt) {
				made.Entries = append(made.Entries, hako.Entry{Key: key.Const.String(), Value: w.expr(entry[1])})
			}
		}
		return made
	default:
		w.failed = true
		return nil
	}
}

func (w *writer) pair(n *tree.Node) hako.Expr {
	made := &hako.New{Box: "Pair"}
	w.require(n.Class() == made.Box)
	w.makesPair = true
	for _, content := range w.Contents(n)[:len(pairFields)] {
		made.Args = append(made.Args, w.expr(cmp.Or(content, &tree.Node{Kind: tree.Literal})))
	}
	return made
}

func (w *writer) field(owner hako.Expr, name string) *hako.FieldOf {
	w.require(slices.Contains(pairFields, name))
	return &hako.FieldOf{Owner: owner, Name: name}
}

func (w *writer) methodCall(receiver hako.Expr, n *tree.Node) hako.Expr {
	w.require(n.Kids[0].Type != tree.Box) // pairBox declares none
	return &hako.MethodCall{Receiver: receiver, Name: n.Name, Args: w.exprs(n.Kids[1:])}
}

func (w *writer) call(n *tree.Node) hako.Expr {
	if !slices.Contains(w.called, n.Ref) {
		w.called = append(w.called, n.Ref)
	}
	return &hako.MethodCall{Receiver: &hako.Name{Name: staticBox}, Name: methodName(n.Ref), Args: w.exprs(w.Arguments(n))}
}
