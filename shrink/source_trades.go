package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/mir"
)

// sourceTrades put plainer code in the place of some. The fewer ways are left to write one failure, the better findings fold.
var sourceTrades = []func(*program) []tree.Edit{
	plainLoops, inlineVariables, constantOperands, plainConditions, plainStatements, inlineCalls, plainExpressions, moveOut, plainDeclarations,
}

func number(n int64) hako.Expr { return &hako.Literal{Value: mir.Int(n)} }

func nameOf(name string) hako.Expr { return &hako.Name{Name: name} }

func increment(name string) *hako.Assign {
	return &hako.Assign{Target: nameOf(name), Value: &hako.Binary{Op: "+", Left: nameOf(name), Right: number(1)}}
}

// plainLoops makes a loop count up from 0 to a literal, and step last.
func plainLoops(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, d := range p.declarations() {
		for loop := range tree.All[*hako.Loop](d.rest...) {
			if tree.Counter(loop) != d.Name {
				continue
			}
			body := slices.DeleteFunc(slices.Clone(loop.Body.Stmts), func(s hako.Stmt) bool { return s == stepOf(loop) })
			edits = append(edits, tree.Stmt(loop, &hako.Loop{Cond: loop.Cond, Body: &hako.Block{Stmts: append(body, stepOf(loop))}}))
			for rounds := range int64(4) {
				edits = append(edits, countingLoop(d, loop, rounds))
			}
		}
	}
	return edits
}

func countingLoop(counter declaration, loop *hako.Loop, rounds int64) tree.Edit {
	body := loop.Body.Stmts
	if tree.IsEndless(loop) {
		test := slices.IndexFunc(body, tree.Is[*hako.If])
		body = slices.Delete(slices.Clone(body), test, test+1)
	}
	edits := []tree.Edit{
		tree.Stmt(counter.Local, &hako.Local{Name: counter.Name, Value: number(0)}),
		tree.Stmt(loop, &hako.Loop{Cond: &hako.Binary{Op: "<", Left: nameOf(counter.Name), Right: number(rounds)}, Body: &hako.Block{Stmts: body}}),
	}
	for stmt := range tree.All[*hako.Assign](body...) {
		if tree.Assigned(stmt) == counter.Name {
			edits = append(edits, tree.Stmt(stmt, increment(counter.Name)))
		}
	}
	return tree.Join(edits...)
}

// inlineVariables puts a local's first value in the place of each mention, and drops the assignments to it.
func inlineVariables(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, d := range p.declarations() {
		if d.Value == nil {
			continue
		}
		all := []tree.Edit{tree.Stmt(d.Local)}
		for assign := range tree.All[*hako.Assign](d.rest...) {
			if tree.Assigned(assign) == d.Name {
				all = append(all, tree.Stmt(assign), tree.Expr(assign, assign.Value))
			}
		}
		renamed := []tree.Edit{tree.Stmt(d.Local, &hako.Local{Name: d.Name + "b", Type: d.Type, Value: d.Value})}
		for _, mention := range d.mentions {
			all, renamed = append(all, tree.Expr(mention, d.Value)), append(renamed, tree.Expr(mention, nameOf(d.Name+"b")))
		}
		edits = append(edits, tree.Join(all...), tree.Stmt(d.Local), tree.Join(renamed...))
	}
	return edits
}

// constantOperands tries the plainest literals.
func constantOperands(p *program) []tree.Edit {
	conditions := p.conditions()
	var edits []tree.Edit
	for _, with := range []mir.Const{mir.Int(0), mir.Int(1), mir.Int(2), mir.String("a"), mir.Bool(true), mir.Bool(false)} {
		for _, e := range tree.Operands(p.bodies...) {
			if !slices.Contains(conditions, e) && couldGive(e, with) {
				edits = append(edits, tree.Expr(e, &hako.Literal{Value: with}))
			}
		}
	}
	return edits
}

// couldGive spares the tries that are unlikely to help.
func couldGive(e hako.Expr, value mir.Const) bool {
	switch e := e.(type) {
	case *hako.Literal:
		return value.Type == mir.TypeInt || value.Type == e.Value.Type
	case *hako.Name:
		return value.Type == mir.TypeInt && value.Bits < 2
	}
	if tree.Comparison(e) != nil || tree.IsLogical(e) {
		return value.Type == mir.TypeBool
	}
	return value.Type != mir.TypeBool
}

func (p *program) conditions() []hako.Expr {
	var all []hako.Expr
	for node := range tree.All[hako.Node](p.bodies...) {
		switch n := node.(type) {
		case *hako.If:
			all = append(all, n.Cond)
		case *hako.Loop:
			all = append(all, n.Cond)
		}
	}
	return all
}

// plainConditions makes an if test a literal, or in a loop, the counter.
func plainConditions(p *program) []tree.Edit {
	var edits []tree.Edit
	for loop := range tree.All[*hako.Loop](p.bodies...) {
		for branch := range tree.All[*hako.If](loop.Body) {
			for _, test := range []hako.Binary{{Op: "==", Right: number(0)}, {Op: "==", Right: number(1)}, {Op: "<", Right: number(0)}, {Op: "<", Right: number(9)}} {
				test.Left = nameOf(tree.Counter(loop))
				edits = append(edits, tree.Expr(branch.Cond, &test))
			}
		}
	}
	for branch := range tree.All[*hako.If](p.bodies...) {
		edits = append(edits, tree.Expr(branch.Cond, &hako.Literal{Value: mir.Bool(true)}), tree.Expr(branch.Cond, &hako.Literal{Value: mir.Bool(false)}))
	}
	return edits
}

// plainStatements prefers a print to any other effect, `x = 1` to any other update, and break to any other exit.
func plainStatements(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, block := range p.blocks() {
		for _, stmt := range block.Stmts {
			for _, plainer := range plainerThan(stmt) {
				edits = append(edits, tree.Stmt(stmt, plainer))
			}
		}
	}
	return edits
}

func plainerThan(stmt hako.Stmt) []hako.Stmt {
	printZero := &hako.PrintStmt{Value: number(0)}
	switch s := stmt.(type) {
	case *hako.Assign:
		plainer := []hako.Stmt{printZero, &hako.PrintStmt{Value: s.Value}, &hako.Assign{Target: s.Target, Value: s.Value}}
		if tree.Assigned(s) != "" {
			plainer = append(plainer, increment(tree.Assigned(s)))
		}
		return plainer
	case *hako.Local:
		if s.Value == nil {
			return []hako.Stmt{&hako.Local{Name: s.Name, Value: number(0)}}
		}
		return []hako.Stmt{&hako.Local{Name: s.Name, Value: s.Value}, &hako.PrintStmt{Value: s.Value}}
	case *hako.ExprStmt:
		plainer := []hako.Stmt{printZero}
		for _, part := range hako.Children(s.Value) {
			operand, is := part.(hako.Expr)
			if is {
				plainer = append(plainer, &hako.PrintStmt{Value: operand})
			}
		}
		return plainer
	case *hako.PrintStmt:
		assign, is := s.Value.(*hako.Assign)
		if is {
			return []hako.Stmt{assign}
		}
	case *hako.GuardLet:
		return unguarded(s)
	case *hako.Continue, *hako.Return:
		return []hako.Stmt{printZero, &hako.Break{}}
	case *hako.Break, *hako.If, *hako.Loop, *hako.Block:
		return []hako.Stmt{printZero}
	}
	return nil
}

// unguarded binds the payload of a variant that is made on the spot.
func unguarded(s *hako.GuardLet) []hako.Stmt {
	made, is := s.Value.(*hako.NewVariant)
	if !is || len(made.Args) != 1 || len(s.Pattern.Bindings) != 1 {
		return nil
	}
	return []hako.Stmt{&hako.Local{Name: s.Pattern.Bindings[0], Value: made.Args[0]}}
}

// inlineCalls replaces a call by what its method returns last.
func inlineCalls(p *program) []tree.Edit {
	var edits []tree.Edit
	for call := range tree.All[*hako.MethodCall](p.bodies...) {
		for _, callee := range tree.Methods(p.file) {
			stmts := callee.Body.Stmts
			if callee.Name != call.Name || len(callee.Params) != len(call.Args) || len(stmts) == 0 {
				continue
			}
			last, returns := stmts[len(stmts)-1].(*hako.Return)
			if returns && last.Value != nil {
				edits = append(edits, tree.Expr(call, substituted(last.Value, callee, call)))
			}
		}
	}
	return edits
}

// substituted puts in copies, as a recursive call's arguments mention the parameters themselves.
func substituted(value hako.Expr, callee *hako.Method, call *hako.MethodCall) hako.Expr {
	var edits []tree.Edit
	for node := range tree.All[hako.Expr](value) {
		at := slices.IndexFunc(callee.Params, func(p hako.Param) bool { return p.Name == tree.NameOf(node) })
		_, isMe := node.(*hako.Me)
		if at >= 0 {
			edits = append(edits, tree.Expr(node, tree.Copy(call.Args[at])))
		} else if isMe {
			edits = append(edits, tree.Expr(node, tree.Copy(call.Receiver)))
		}
	}
	return tree.Join(edits...).Expr(value)
}

func plainExpressions(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, e := range tree.Operands(p.bodies...) {
		for _, plainer := range plainerExpressions(e) {
			edits = append(edits, tree.Expr(e, plainer))
		}
	}
	return edits
}

func plainerExpressions(expr hako.Expr) []hako.Expr {
	switch e := expr.(type) {
	case *hako.Binary:
		if tree.Comparison(e) != nil {
			return []hako.Expr{&hako.Binary{Op: "==", Left: e.Left, Right: e.Right}, &hako.Binary{Op: "<", Left: e.Left, Right: e.Right}}
		}
		return []hako.Expr{&hako.Binary{Op: "+", Left: e.Left, Right: e.Right}}
	case *hako.MethodCall:
		return []hako.Expr{&hako.MethodCall{Receiver: e.Receiver, Name: e.Name, Args: e.Args}}
	case *hako.New, *hako.Map, *hako.Array:
		return []hako.Expr{&hako.New{Box: "ArrayBox"}}
	case *hako.Block:
		return []hako.Expr{asValue(e)}
	case *hako.Match:
		return plainerMatches(e)
	}
	return nil
}

// asValue turns a block that starts with an assignment into that assignment.
func asValue(block *hako.Block) hako.Expr {
	for assign := range tree.All[*hako.Assign](block) {
		return assign
	}
	return number(0)
}

func plainerMatches(e *hako.Match) []hako.Expr {
	var plainer []hako.Expr
	for i, arm := range e.Arms {
		for _, with := range [][]*hako.Arm{
			nil,
			{{Literals: arm.Literals, Shape: arm.Shape, Value: arm.Value}},
			{{Literals: []*hako.Literal{{Value: mir.Int(0)}}, Guard: arm.Guard, Value: arm.Value}},
		} {
			plainer = append(plainer, &hako.Match{Subject: e.Subject, Arms: slices.Concat(e.Arms[:i], with, e.Arms[i+1:]), Default: e.Default})
		}
	}
	return plainer
}

// moveOut moves a statement from an if or a loop to just before it or after it.
func moveOut(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, block := range p.blocks() {
		for _, outer := range block.Stmts {
			for _, part := range hako.Children(outer) {
				inner, is := part.(*hako.Block)
				for i := 0; is && i < len(inner.Stmts); i++ {
					moved := inner.Stmts[i]
					rest, copied := tree.Stmt(moved).Stmt(outer), tree.Edit{}.Stmt(moved)
					if !tree.IsExit(moved) {
						edits = append(edits, tree.Stmt(outer, copied, rest), tree.Stmt(outer, rest, copied))
					}
				}
			}
		}
	}
	return edits
}

// plainDeclarations drops types, first values, parameters, and the methods that no call names.
func plainDeclarations(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, box := range p.file.Boxes {
		for _, field := range box.Fields {
			for _, plainer := range []*hako.Field{{Name: field.Name, Value: field.Value}, {Name: field.Name, Type: field.Type}} {
				edits = append(edits, tree.Edit{Fields: map[*hako.Field]*hako.Field{field: plainer}})
			}
		}
	}
	for _, method := range tree.Methods(p.file) {
		if method.Name == "birth" || method.Name == "toString" {
			edits = append(edits, tree.Edit{Methods: map[*hako.Method]*hako.Method{method: {Name: "unused", Body: method.Body}}})
		}
		untyped := &hako.Method{Name: method.Name, Getter: method.Getter, Body: method.Body}
		for i, param := range method.Params {
			untyped.Params = append(untyped.Params, hako.Param{Name: param.Name})
			edits = append(edits, p.withoutParameter(method, i))
		}
		edits = append(edits, tree.Edit{Methods: map[*hako.Method]*hako.Method{method: untyped}})
	}
	return edits
}

func (p *program) withoutParameter(method *hako.Method, at int) tree.Edit {
	fewer := *method
	fewer.Params = slices.Delete(slices.Clone(method.Params), at, at+1)
	edits := []tree.Edit{{Methods: map[*hako.Method]*hako.Method{method: &fewer}}}
	for node := range tree.All[hako.Expr](p.bodies...) {
		switch call := node.(type) {
		case *hako.MethodCall:
			if call.Name == method.Name && len(call.Args) == len(method.Params) {
				edits = append(edits, tree.Expr(call, &hako.MethodCall{Receiver: call.Receiver, Name: call.Name, Args: slices.Delete(slices.Clone(call.Args), at, at+1)}))
			}
		case *hako.New:
			if method.Name == "birth" && len(call.Args) == len(method.Params) {
				edits = append(edits, tree.Expr(call, &hako.New{Box: call.Box, Args: slices.Delete(slices.Clone(call.Args), at, at+1)}))
			}
		}
	}
	return tree.Join(edits...)
}
