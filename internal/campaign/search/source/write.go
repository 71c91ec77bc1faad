package source

import (
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/mir"
)

// staticBox holds all functions but main. They have the same names as in the tree's module.
const staticBox = "Small"

// Write returns source that means the same as the tree's module, or nil if the tree has something that source cannot say.
func Write(lowered *tree.Lowered) *hako.File {
	w := &writer{Lowered: lowered}
	main := &hako.Box{Kind: hako.StaticBox, Name: "Main", Methods: []*hako.Method{w.method(0)}}
	others := &hako.Box{Kind: hako.StaticBox, Name: staticBox}
	for len(others.Methods) < len(w.called) { // writing one can add more
		next := w.called[len(others.Methods)]
		others.Methods = append(others.Methods, w.method(next))
	}
	if w.failed {
		return nil
	}
	file := &hako.File{}
	if w.makesPair {
		file.Boxes = append(file.Boxes, pairBox())
	}
	if len(others.Methods) > 0 {
		file.Boxes = append(file.Boxes, others)
	}
	file.Boxes = append(file.Boxes, main)
	return file
}

type writer struct {
	*tree.Lowered
	called      []int // the positions of the functions that have been called so far
	temporaries int
	makesPair   bool
	failed      bool
}

// require gives up on the tree unless something holds.
func (w *writer) require(holds bool) bool {
	w.failed = w.failed || !holds
	return holds
}

// pairFields are the first of a tree's fields, which hold ints.
var pairFields = []string{"x", "y"}

// pairBox declares the plainest box of the trees.
func pairBox() *hako.Box {
	box := &hako.Box{Kind: hako.InstanceBox, Name: "Pair"}
	birth := &hako.Method{Name: "birth", Body: &hako.Block{}}
	for _, field := range pairFields {
		store := &hako.Assign{Target: &hako.FieldOf{Owner: &hako.Me{}, Name: field}, Value: &hako.Name{Name: field}}
		box.Fields = append(box.Fields, &hako.Field{Name: field})
		birth.Params = append(birth.Params, hako.Param{Name: field})
		birth.Body.Stmts = append(birth.Body.Stmts, store)
	}
	box.Methods = []*hako.Method{birth}
	return box
}

func methodName(position int) string {
	if position == 0 {
		return "main"
	}
	return fmt.Sprint("f", position)
}

func variable(ref int) *hako.Name { return &hako.Name{Name: fmt.Sprint("v", ref)} }

func (w *writer) method(position int) *hako.Method {
	f := w.Functions[position]
	method := &hako.Method{Name: methodName(position)}
	w.require(f.Class == "") // pairBox declares no method
	for _, ref := range w.Parameters(position) {
		method.Params = append(method.Params, hako.Param{Name: variable(ref).Name})
	}
	var body []hako.Stmt
	mentioned := f.Mentioned()
	for ref, v := range f.Variables {
		if v.Init != nil && mentioned[ref] {
			body = append(body, &hako.Local{Name: variable(ref).Name, Value: w.expr(v.Init)})
		}
	}
	body = append(body, w.stmts(f.Body, nil)...)
	for _, shown := range w.ShownValues(f) {
		body = append(body, &hako.PrintStmt{Value: w.expr(shown)})
	}
	body = append(body, &hako.Return{Value: w.expr(f.Result)})
	method.Body = block(body...)
	return method
}

func block(stmts ...hako.Stmt) *hako.Block { return &hako.Block{Stmts: stmts} }

// stmts writes a statement. step ends each trip of the loop that it may jump in, and is nil if there is none.
func (w *writer) stmts(n, step *tree.Node) []hako.Stmt {
	switch n.Kind {
	case tree.Block:
		var all []hako.Stmt
		for _, kid := range n.Kids {
			all = append(all, w.stmts(kid, step)...)
		}
		return all
	case tree.Swap:
		first, second := n.Ref, n.Kids[0].Ref
		old := w.temporary(variable(first))
		return []hako.Stmt{
			old,
			&hako.Assign{Target: variable(first), Value: variable(second)},
			&hako.Assign{Target: variable(second), Value: &hako.Name{Name: old.Name}},
		}
	case tree.SetField, tree.Method:
		return w.store(n)
	case tree.While, tree.DoWhile, tree.Rotated:
		return w.loop(n, step)
	case tree.Continue:
		if !w.require(step != nil) {
			return nil
		}
		return append(w.stmts(step, nil), &hako.Continue{})
	default:
		return []hako.Stmt{w.stmt(n, step)}
	}
}

// stmt writes one that is a single statement in source too.
func (w *writer) stmt(n, step *tree.Node) hako.Stmt {
	switch n.Kind {
	case tree.Assign:
		return &hako.Assign{Target: variable(n.Ref), Value: w.expr(n.Kids[0])}
	case tree.Discard:
		return w.temporary(w.expr(n.Kids[0]))
	case tree.Print:
		return &hako.PrintStmt{Value: w.expr(n.Kids[0])}
	case tree.Return:
		return &hako.Return{Value: w.expr(n.Kids[0])}
	case tree.Break:
		w.require(step != nil)
		return &hako.Break{}
	case tree.If:
		choice := &hako.If{Cond: w.condition(n.Kids[0]), Then: block(w.stmts(n.Kids[1], step)...)}
		otherwise := w.stmts(n.Kids[2], step)
		if len(otherwise) > 0 || w.EmptyArms {
			choice.Else = block(otherwise...)
		}
		return choice
	default:
		w.failed = true
		return nil
	}
}

// store writes a statement that changes a reference. It starts with a name, as Hakorune's grammar asks of an assignment.
func (w *writer) store(n *tree.Node) (stmts []hako.Stmt) {
	owner := w.expr(n.Kids[0])
	if n.Kids[0].Kind != tree.Read {
		held := w.temporary(owner)
		stmts, owner = append(stmts, held), &hako.Name{Name: held.Name}
	}
	if n.Kind == tree.Method {
		return append(stmts, &hako.ExprStmt{Value: w.methodCall(owner, n)})
	}
	return append(stmts, &hako.Assign{Target: w.field(owner, n.Name), Value: w.expr(n.Kids[1])})
}

func (w *writer) temporary(value hako.Expr) *hako.Local {
	w.temporaries++
	return &hako.Local{Name: fmt.Sprint("t", w.temporaries), Value: value}
}

// loop writes a loop with what comes before it. Source has one that tests first, and has no second entry.
func (w *writer) loop(n, outerStep *tree.Node) []hako.Stmt {
	if !w.require(len(n.Kids) == 4) {
		return nil
	}
	start, cond, body, step := n.Kids[0], n.Kids[1], n.Kids[2], n.Kids[3]
	before := w.stmts(start, outerStep)
	if n.Kind == tree.DoWhile {
		before = slices.Concat(before, w.stmts(body, nil), w.stmts(step, nil))
	}
	loop := &hako.Loop{Cond: w.condition(cond), Body: block(slices.Concat(w.stmts(body, step), w.stmts(step, nil))...)}
	if n.Kind == tree.Rotated { // it means what a While does, so it stands for source's other form of loop
		leave := &hako.If{Cond: &hako.Unary{Op: "!", Operand: loop.Cond}, Then: block(&hako.Break{})}
		loop.Cond = &hako.Literal{Value: mir.Bool(true)}
		loop.Body.Stmts = slices.Insert(loop.Body.Stmts, 0, hako.Stmt(leave))
	}
	return append(before, loop)
}
