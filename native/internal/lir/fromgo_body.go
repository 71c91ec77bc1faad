package lir

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// bodyTranslator translates the statements of one Go function.
type bodyTranslator struct {
	*translator
	*Builder
	scope           []binding
	onBreak, onNext int64 // the labels of the innermost for
}

type binding struct {
	name  string
	value *Expr
}

func (t *bodyTranslator) block(list []ast.Stmt) {
	outer := len(t.scope)
	for _, s := range list {
		t.stmt(s)
	}
	t.scope = t.scope[:outer]
}

func (t *bodyTranslator) stmt(s ast.Stmt) {
	switch s := s.(type) {
	case nil:
	case *ast.BlockStmt:
		t.block(s.List)
	case *ast.DeclStmt:
		spec := s.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec) // a const
		for i, value := range t.values(spec.Values...) {
			t.scope = append(t.scope, binding{spec.Names[i].Name, value})
		}
	case *ast.ExprStmt:
		t.values(s.X)
	case *ast.AssignStmt:
		t.assign(s)
	case *ast.IncDecStmt:
		t.Set(t.expr(s.X), Binary(goOperators[s.Tok], t.expr(s.X), Const(1)))
	case *ast.ReturnStmt:
		t.Return(t.values(s.Results...)...)
	case *ast.IfStmt:
		outer := len(t.scope)
		t.stmt(s.Init)
		if s.Else == nil {
			t.guarded(s.Cond, false, func() { t.stmt(s.Body) })
		} else {
			t.If(t.expr(s.Cond), func() { t.stmt(s.Body) }, func() { t.stmt(s.Else) })
		}
		t.scope = t.scope[:outer]
	case *ast.SwitchStmt:
		t.cases(s.Tag, s.Body.List)
	case *ast.ForStmt:
		t.loop(s)
	case *ast.BranchStmt:
		if s.Tok == token.BREAK {
			t.Jump(t.onBreak)
		} else {
			t.Jump(t.onNext)
		}
	default:
		panic(t.outsideSubset(s))
	}
}

// guarded builds body under a condition. Each operand of && gets a branch of its own, as Cranelift would test their result again.
func (t *bodyTranslator) guarded(cond ast.Expr, isLikely bool, body func()) {
	call, isCall := cond.(*ast.CallExpr)
	both, isBinary := cond.(*ast.BinaryExpr)
	switch {
	case isCall && call.Fun.(*ast.Ident).Name == "likely":
		t.guarded(call.Args[0], true, body)
	case isBinary && both.Op == token.LAND:
		t.guarded(both.X, isLikely, func() { t.guarded(both.Y, isLikely, body) })
	case isLikely:
		t.If(Expect(t.expr(cond), 1), body, nil)
	default:
		t.If(t.expr(cond), body, nil)
	}
}

func (t *bodyTranslator) assign(s *ast.AssignStmt) {
	values := t.values(s.Rhs...)
	if len(s.Lhs) > 1 {
		for i, value := range values {
			values[i] = t.Save(value)
		}
	}
	for i, target := range s.Lhs {
		name := target.(*ast.Ident).Name
		switch {
		case name == "_":
			continue
		case s.Tok == token.DEFINE:
			t.scope = append(t.scope, binding{name, t.NewVar(false)})
		case s.Tok != token.ASSIGN:
			values[i] = Binary(goOperators[s.Tok-token.ADD_ASSIGN+token.ADD], t.expr(target), values[i])
		}
		t.Set(t.expr(target), values[i])
	}
}

// cases translates a switch, whose default must come last and which no break may leave.
func (t *bodyTranslator) cases(tag ast.Expr, clauses []ast.Stmt) {
	if len(clauses) == 0 {
		return
	}
	clause := clauses[0].(*ast.CaseClause)
	cond := Bool(clause.List == nil)
	for _, match := range clause.List {
		if tag != nil {
			match = &ast.BinaryExpr{X: tag, Op: token.EQL, Y: match}
		}
		cond = Binary(OpOr, cond, t.expr(match))
	}
	t.If(cond, func() { t.block(clause.Body) }, func() { t.cases(tag, clauses[1:]) })
}

func (t *bodyTranslator) loop(s *ast.ForStmt) {
	outer, onBreak, onNext := len(t.scope), t.onBreak, t.onNext
	t.stmt(s.Init)
	again := t.NewLabel()
	t.onBreak, t.onNext = t.NewLabel(), t.NewLabel()
	t.Block(t.onBreak, func() {
		t.Loop(again, func() {
			if s.Cond != nil {
				t.If(Not(t.expr(s.Cond)), func() { t.Jump(t.onBreak) }, nil)
			}
			t.Block(t.onNext, func() { t.stmt(s.Body) })
			t.stmt(s.Post)
			t.Jump(again)
		})
	})
	t.scope, t.onBreak, t.onNext = t.scope[:outer], onBreak, onNext
}

var goOperators = map[token.Token]Op{
	token.ADD: OpAdd, token.SUB: OpSub, token.MUL: OpMul, token.QUO: OpDiv, token.REM: OpMod,
	token.AND: OpAnd, token.OR: OpOr, token.XOR: OpXor, token.SHL: OpShl, token.SHR: OpShr,
	token.EQL: OpEq, token.NEQ: OpNe, token.LSS: OpLt, token.LEQ: OpLe, token.GTR: OpLt, token.GEQ: OpLe,
	token.INC: OpAdd, token.DEC: OpSub,
}

// operatorFuncs are the Go functions that stand for an operation. call handles those with OpConst itself.
var operatorFuncs = map[string]Op{
	"below": OpLtUnsigned, "shiftUnsigned": OpShrUnsigned, "divUnsigned": OpDivUnsigned, "trailingZeros": OpTrailingZeros, "in": OpIn, "matches": OpMatches,
	"floatEq": OpFloatEq, "floatLt": OpFloatLt, "floatLe": OpFloatLe, "toFloat": OpToFloat, "toInt": OpToInt,
	"floatAdd": OpFloatAdd, "floatSub": OpFloatSub, "floatMul": OpFloatMul, "floatDiv": OpFloatDiv,
	"load": OpConst, "loadByte": OpConst, "store": OpConst, "storeByte": OpConst,
	"likely": OpConst, "pick": OpConst, "count": OpConst, "static": OpConst, "text": OpConst,
}

// values translates a list of expressions, or one call with any number of results.
func (t *bodyTranslator) values(list ...ast.Expr) []*Expr {
	var values []*Expr
	for _, e := range list {
		call, ok := e.(*ast.CallExpr)
		if ok {
			values = append(values, t.call(call)...)
		} else {
			values = append(values, t.expr(e))
		}
	}
	return values
}

func (t *bodyTranslator) expr(e ast.Expr) *Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.expr(e.X)
	case *ast.Ident:
		return t.lookup(e)
	case *ast.BasicLit:
		if e.Kind == token.CHAR {
			char, _ := strconv.Unquote(e.Value)
			return Const(int64(char[0]))
		}
		k, err := strconv.ParseInt(e.Value, 0, 64)
		if err == nil {
			return Const(k)
		}
	case *ast.UnaryExpr:
		switch e.Op {
		case token.NOT:
			return Not(t.expr(e.X))
		case token.SUB:
			return Binary(OpSub, Const(0), t.expr(e.X))
		default:
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return t.shortCircuit(e)
		}
		x, y := t.expr(e.X), t.expr(e.Y)
		if e.Op == token.GTR || e.Op == token.GEQ {
			x, y = y, x
		}
		op, ok := goOperators[e.Op]
		if ok {
			return Binary(op, x, y)
		}
	case *ast.CallExpr:
		return t.call(e)[0]
	}
	panic(t.outsideSubset(e))
}

func (t *bodyTranslator) lookup(name *ast.Ident) *Expr {
	for _, b := range slices.Backward(t.scope) {
		if b.name == name.Name {
			return b.value
		}
	}
	spec, ok := t.consts[name.Name]
	if ok {
		return (&bodyTranslator{translator: t.translator, scope: []binding{{"iota", Const(spec.iota)}}}).expr(spec.value)
	}
	global := t.globals[name.Name]
	if global != nil {
		return global
	}
	if name.Name != "true" && name.Name != "false" {
		panic(t.outsideSubset(name))
	}
	return Bool(name.Name == "true")
}

func (t *bodyTranslator) shortCircuit(e *ast.BinaryExpr) *Expr {
	x := t.expr(e.X)
	var y *Expr
	stmts, _ := t.Nested(func() { y = t.expr(e.Y) })
	op, goesOn := OpAnd, x
	if e.Op == token.LOR {
		op, goesOn = OpOr, Not(x)
	}
	if len(stmts) == 0 && !y.ReadsMemory() {
		return Binary(op, x, y)
	}
	result := t.NewVar(false)
	t.If(goesOn, func() {
		t.Splice(stmts)
		t.Set(result, y)
	}, func() { t.Set(result, Bool(op == OpOr)) })
	return result
}

func (t *bodyTranslator) call(e *ast.CallExpr) []*Expr {
	name := e.Fun.(*ast.Ident).Name
	if name == "text" {
		literal, _ := strconv.Unquote(e.Args[0].(*ast.BasicLit).Value)
		return []*Expr{t.text(literal)}
	}
	args := t.values(e.Args...)
	f := t.byName[name]
	if f != nil {
		t.translate(f)
		if f.Inline {
			return t.Inline(f, args...)
		}
		return t.Call(f, args...)
	}
	switch name {
	case "store":
		t.Store(Store, args[0], args[1])
		return nil
	case "storeByte":
		t.Store(StoreByte, args[0], args[1])
		return nil
	}
	return []*Expr{t.operator(e, name, append(args, nil))}
}

func (t *bodyTranslator) operator(e *ast.CallExpr, name string, args []*Expr) *Expr {
	switch name {
	case "word", "count":
		return args[0]
	case "min":
		return Select(Binary(OpLt, args[0], args[1]), args[0], args[1])
	case "max":
		return Select(Binary(OpLt, args[0], args[1]), args[1], args[0])
	case "likely":
		return Expect(args[0], 1)
	case "pick":
		return Select(args[0], args[1], args[2])
	case "load":
		return Load(OpLoad, args[0])
	case "loadByte":
		return Load(OpLoadByte, args[0])
	case "static":
		return Binary(OpAdd, &Expr{Op: OpData}, args[0])
	}
	op, ok := operatorFuncs[name]
	if !ok {
		panic(t.outsideSubset(e))
	}
	return Binary(op, args[0], args[1])
}
