package lir

// Inline builds the body of f in place of a call, and returns its results. They
// may read memory, so the caller uses or saves them at once.
func (b *Builder) Inline(f *Func, args ...*Expr) []*Expr {
	c := copier{Builder: b, from: f, vars: make([]*Expr, len(f.Floats)), labels: make([]int64, f.NumLabels)}
	isFormula := f.IsFormula()
	for i, arg := range args {
		switch {
		case f.sets[i] > 0:
			c.vars[i] = b.NewVar(false)
			b.Set(c.vars[i], arg)
		case arg.Simple() || isFormula:
			c.vars[i] = arg
		default:
			c.vars[i] = b.Save(arg)
		}
	}
	if isFormula {
		return c.exprs(f.Body[0].Args)
	}
	c.exit = b.NewLabel()
	body, dead := b.Nested(func() { c.stmts(f.Body, true) })
	if b.jumped[c.exit] {
		b.add(Stmt{Kind: Block, K: c.exit, Body: body})
	} else if b.Splice(body); dead {
		b.dead = true
	}
	if c.results == nil {
		c.results = b.newVars(f.NumResults) // it never returns
	}
	return c.results
}

// copier copies one function's statements into another.
type copier struct {
	*Builder
	from    *Func
	vars    []*Expr
	labels  []int64
	exit    int64
	results []*Expr
}

func (c *copier) expr(e *Expr) *Expr {
	switch {
	case e == nil || e.Op == OpConst || e.Op == OpGlobal || e.Op == OpData:
		return e
	case e.Op == OpVar:
		if c.vars[e.K] == nil {
			c.vars[e.K] = c.NewVar(c.from.Floats[e.K])
		}
		return c.vars[e.K]
	case e.Op == OpLoad || e.Op == OpLoadByte:
		return Load(e.Op, Binary(OpAdd, c.expr(e.X), Const(e.K)))
	case e.Op == OpLikely:
		return Expect(c.expr(e.X), e.K)
	case e.Op == OpSelect:
		return Select(c.expr(e.X), c.expr(e.Y), c.expr(e.Z))
	}
	return Binary(e.Op, c.expr(e.X), c.expr(e.Y))
}

func (c *copier) exprs(list []*Expr) []*Expr {
	copies := make([]*Expr, len(list))
	for i, e := range list {
		copies[i] = c.expr(e)
	}
	return copies
}

// stmts copies a list; outermost says that the function ends where the list does.
func (c *copier) stmts(list []*Stmt, outermost bool) (returned bool) {
	for _, s := range list {
		if c.dead {
			return false
		}
		switch s.Kind {
		case Set:
			c.set(s.X, c.expr(s.Y))
		case Store, StoreByte:
			c.Store(s.Kind, Binary(OpAdd, c.expr(s.X), Const(s.K)), c.expr(s.Y))
		case Call:
			c.add(Stmt{Kind: Call, Callee: s.Callee, Args: c.exprs(s.Args), Results: c.exprs(s.Results)})
		case If:
			if c.choice(s, outermost) {
				return true
			}
		case Block, Loop:
			c.labels[s.K] = c.NewLabel()
			build := func() { c.stmts(s.Body, false) }
			if s.Kind == Block {
				c.Block(c.labels[s.K], build)
			} else {
				c.Loop(c.labels[s.K], build)
			}
		case Jump:
			c.Jump(c.labels[s.K])
		case Return:
			c.ret(c.exprs(s.Args), outermost)
			return true
		case Unreachable:
			c.Unreachable()
		}
	}
	return false
}

// set lets a constant stand for a local variable that gets no other value, so that what uses it folds too.
func (c *copier) set(target, value *Expr) {
	if value.Op == OpConst && target.Op == OpVar && c.vars[target.K] == nil && c.from.sets[target.K] == 1 {
		c.vars[target.K] = value
		return
	}
	c.Set(c.expr(target), value)
}

func (c *copier) choice(s *Stmt, outermost bool) (returned bool) {
	switch cond := c.expr(s.X); {
	case cond.Is(0):
		return c.stmts(s.Else, outermost)
	case cond.Op == OpConst:
		return c.stmts(s.Body, outermost)
	default:
		c.If(cond, func() { c.stmts(s.Body, false) }, func() { c.stmts(s.Else, false) })
		return false
	}
}

func (c *copier) ret(values []*Expr, outermost bool) {
	if outermost && c.results == nil {
		c.results = values // the only way out, so constants stay constants
		return
	}
	if c.results == nil {
		c.results = c.newVars(len(values))
	}
	for i, value := range values {
		c.Set(c.results[i], value)
	}
	if !outermost {
		c.Jump(c.exit)
	}
}
