package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/mir"
)

// sourceCuts take code away, large cuts first.
var sourceCuts = []func(*program) []tree.Edit{dropOuterStatements, dropVariables, dropStatements, unwrap, promoteCallee, hoistOperands}

// blocks lists those of statements, outer ones first.
func (p *program) blocks() []*hako.Block { return slices.Collect(tree.All[*hako.Block](p.bodies...)) }

// isNeeded reports whether a statement is one that others cannot do without: a declaration, or the last exit of a body.
func isNeeded(block *hako.Block, at int, isBody bool) bool {
	stmt := block.Stmts[at]
	return tree.Is[*hako.Local](stmt) || isBody && at == len(block.Stmts)-1 && tree.IsExit(stmt)
}

// dropOuterStatements starts from the end, as what follows a failure is never needed.
func dropOuterStatements(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, body := range slices.Backward(p.bodies) {
		for at, stmt := range slices.Backward(body.Stmts) {
			if !isNeeded(body, at, true) {
				edits = append(edits, tree.Stmt(stmt))
			}
		}
	}
	return edits
}

func dropStatements(p *program) []tree.Edit {
	steps := map[hako.Stmt]bool{}
	for loop := range tree.All[*hako.Loop](p.bodies...) {
		steps[stepOf(loop)] = true
	}
	var edits []tree.Edit
	for _, block := range p.blocks() {
		for at, stmt := range block.Stmts {
			if !steps[stmt] && !isNeeded(block, at, false) && !slices.Contains(p.bodies, block) {
				edits = append(edits, tree.Stmt(stmt))
			}
		}
	}
	return edits
}

// stepOf returns the last of a loop's own statements that assigns to its counter, or nil.
func stepOf(loop *hako.Loop) hako.Stmt {
	counter := tree.Counter(loop)
	for _, stmt := range slices.Backward(loop.Body.Stmts) {
		if counter != "" && tree.Assigned(stmt) == counter {
			return stmt
		}
	}
	return nil
}

// declaration is a local, with the mentions of its name in the rest of its block.
type declaration struct {
	*hako.Local
	rest     []hako.Stmt
	mentions []*hako.Name
}

func (p *program) declarations() []declaration {
	var all []declaration
	for _, block := range p.blocks() {
		for at, stmt := range block.Stmts {
			local, is := stmt.(*hako.Local)
			if is {
				all = append(all, declaration{local, block.Stmts[at+1:], mentionsOf(local.Name, block.Stmts[at+1:]...)})
			}
		}
	}
	return all
}

func mentionsOf(name string, stmts ...hako.Stmt) []*hako.Name {
	return slices.DeleteFunc(slices.Collect(tree.All[*hako.Name](stmts...)), func(n *hako.Name) bool { return n.Name != name })
}

// dropVariables removes the locals that nothing mentions.
func dropVariables(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, d := range p.declarations() {
		if len(d.mentions) == 0 {
			edits = append(edits, tree.Stmt(d.Local))
		}
	}
	return edits
}

// unwrap puts a part of a statement in its place.
func unwrap(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, block := range p.blocks() {
		for _, stmt := range block.Stmts {
			for _, part := range partsOf(stmt) {
				edits = append(edits, tree.Stmt(stmt, part...))
			}
		}
	}
	return edits
}

func partsOf(stmt hako.Stmt) [][]hako.Stmt {
	switch s := stmt.(type) {
	case *hako.Block:
		return [][]hako.Stmt{s.Stmts}
	case *hako.Loop:
		return [][]hako.Stmt{s.Body.Stmts, withoutExits(s.Body.Stmts)}
	case *hako.Cleanup:
		return [][]hako.Stmt{s.Body.Stmts, slices.Concat(s.Body.Stmts, s.Handler.Stmts)}
	case *hako.Fini:
		return [][]hako.Stmt{s.Handler.Stmts}
	case *hako.If:
		if s.Else == nil {
			return [][]hako.Stmt{s.Then.Stmts}
		}
		otherwise := &hako.Block{Stmts: tree.ElseOf(s)}
		return [][]hako.Stmt{s.Then.Stmts, otherwise.Stmts, {&hako.If{Cond: s.Cond, Then: s.Then}}, {&hako.If{Cond: negated(s.Cond), Then: otherwise}}}
	}
	return nil
}

func withoutExits(stmts []hako.Stmt) []hako.Stmt {
	return slices.DeleteFunc(slices.Clone(stmts), func(s hako.Stmt) bool {
		return !tree.Is[*hako.Loop](s) && (tree.Has[*hako.Break](s) || tree.Has[*hako.Continue](s))
	})
}

var opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

func negated(cond hako.Expr) hako.Expr {
	compared := tree.Comparison(cond)
	if compared != nil {
		return &hako.Binary{Op: opposites[compared.Op], Left: compared.Left, Right: compared.Right}
	}
	literal, is := cond.(*hako.Literal)
	if is && literal.Value.Type == mir.TypeBool {
		return &hako.Literal{Value: mir.Bool(literal.Value.Bits == 0)}
	}
	return &hako.Unary{Op: "!", Operand: cond}
}

// promoteCallee makes a method that main calls the body of main, with its parameters as locals.
func promoteCallee(p *program) []tree.Edit {
	methods := tree.Methods(p.file)
	at := slices.IndexFunc(methods, func(m *hako.Method) bool { return m.Name == "main" })
	if at < 0 {
		return nil
	}
	main := methods[at]
	var edits []tree.Edit
	for position, stmt := range main.Body.Stmts {
		for call := range tree.All[*hako.MethodCall](stmt) {
			for _, callee := range methods {
				if callee != main && callee.Name == call.Name && len(callee.Params) == len(call.Args) {
					body := &hako.Block{Stmts: slices.Concat(main.Body.Stmts[:position], inlined(callee, call))}
					edits = append(edits, tree.Edit{Methods: map[*hako.Method]*hako.Method{main: {Name: "main", Params: main.Params, Body: body}}})
				}
			}
		}
	}
	return edits
}

func inlined(callee *hako.Method, call *hako.MethodCall) []hako.Stmt {
	var stmts []hako.Stmt
	var renamed []tree.Edit
	for me := range tree.All[*hako.Me](callee.Body) {
		renamed = append(renamed, tree.Expr(me, &hako.Name{Name: "self"}))
	}
	if len(renamed) > 0 {
		stmts = append(stmts, &hako.Local{Name: "self", Value: call.Receiver})
	}
	for i, param := range callee.Params {
		stmts = append(stmts, &hako.Local{Name: param.Name, Value: call.Args[i]})
	}
	return append(stmts, tree.Join(renamed...).Expr(callee.Body).(*hako.Block).Stmts...)
}

// hoistOperands puts a part of an expression in its place.
func hoistOperands(p *program) []tree.Edit {
	var edits []tree.Edit
	for _, e := range tree.Operands(p.bodies...) {
		for _, child := range hako.Children(e) {
			switch part := child.(type) {
			case *hako.ExprStmt:
				edits = append(edits, tree.Expr(e, part.Value))
			case hako.Expr:
				edits = append(edits, tree.Expr(e, part))
			}
		}
	}
	return edits
}
