package lir

// Builder appends statements to a function. It drops those that cannot be reached.
type Builder struct {
	Func *Func

	stmts  []*Stmt
	dead   bool   // the last statement never falls through
	jumped []bool // of each label
	slab   []Stmt
}

// NewBuilder starts the body of f, and returns its parameters.
func NewBuilder(f *Func) (*Builder, []*Expr) {
	b := &Builder{Func: f}
	params := make([]*Expr, f.NumParams)
	for i := range params {
		params[i] = b.NewVar(false)
	}
	return b, params
}

// Finish ends the body. A function without results may run off its end.
func (b *Builder) Finish() {
	if b.Func.NumResults > 0 {
		b.Unreachable()
	}
	b.Func.Body = b.stmts
}

// NewVar returns a new variable.
func (b *Builder) NewVar(float bool) *Expr {
	b.Func.Floats, b.Func.sets = append(b.Func.Floats, float), append(b.Func.sets, 0)
	return &Expr{Op: OpVar, K: int64(len(b.Func.Floats) - 1)}
}

// NewLabel returns a label for one Block or Loop.
func (b *Builder) NewLabel() int64 {
	b.Func.NumLabels++
	b.jumped = append(b.jumped, false)
	return int64(b.Func.NumLabels - 1)
}

func (b *Builder) add(s Stmt) {
	if b.dead {
		return
	}
	if len(b.slab) == cap(b.slab) {
		b.slab = make([]Stmt, 0, min(2*cap(b.slab)+8, 128))
	}
	b.slab = append(b.slab, s)
	b.stmts = append(b.stmts, &b.slab[len(b.slab)-1])
}

// Set assigns to a variable, a global, or the word that a load reads.
func (b *Builder) Set(target, value *Expr) {
	if target.Op == OpLoad {
		b.add(Stmt{Kind: Store, X: target.X, K: target.K, Y: value})
		return
	}
	if target.Op == OpVar {
		b.Func.sets[target.K]++
	}
	if *target != *value {
		b.add(Stmt{Kind: Set, X: target, Y: value})
	}
}

// Save returns a new variable that holds e's value as it is now; or e, if it is constant.
func (b *Builder) Save(e *Expr) *Expr {
	if e.Op == OpConst || e.Op == OpData {
		return e
	}
	v := b.NewVar(e.Op.GivesFloat() || e.Op == OpVar && b.Func.Floats[e.K])
	b.Set(v, e)
	return v
}

// Store writes a word, or with StoreByte a byte.
func (b *Builder) Store(kind Kind, address, value *Expr) {
	base, offset := splitAddress(address)
	b.add(Stmt{Kind: kind, X: base, K: offset, Y: value})
}

// Call calls f, and returns the variables that hold its results.
func (b *Builder) Call(f *Func, args ...*Expr) []*Expr {
	results := b.newVars(f.NumResults)
	b.add(Stmt{Kind: Call, Callee: f, Args: args, Results: results})
	if f.Stops {
		b.Unreachable()
	}
	return results
}

func (b *Builder) newVars(n int) []*Expr {
	vars := make([]*Expr, n)
	for i := range vars {
		vars[i] = b.NewVar(false)
	}
	return vars
}

func (b *Builder) leave(s Stmt) {
	b.add(s)
	b.dead = true
}

// Jump leaves a Block, or repeats a Loop.
func (b *Builder) Jump(label int64) {
	b.jumped[label] = b.jumped[label] || !b.dead
	b.leave(Stmt{Kind: Jump, K: label})
}

// Return returns from the function.
func (b *Builder) Return(results ...*Expr) { b.leave(Stmt{Kind: Return, Args: results}) }

// Unreachable marks a place that no run gets to.
func (b *Builder) Unreachable() { b.leave(Stmt{Kind: Unreachable}) }

// Nested returns what build builds, without adding it, and whether it never falls through.
func (b *Builder) Nested(build func()) (stmts []*Stmt, dead bool) {
	outer, wasDead := b.stmts, b.dead
	b.stmts = nil
	if build != nil {
		build()
	}
	stmts, dead = b.stmts, b.dead
	b.stmts, b.dead = outer, wasDead
	return stmts, dead
}

// Splice adds statements that Nested returned, and that fall through.
func (b *Builder) Splice(stmts []*Stmt) {
	if !b.dead {
		b.stmts = append(b.stmts, stmts...)
	}
}

// If builds a choice; otherwise may be nil. On a constant, only one side is built.
func (b *Builder) If(cond *Expr, then, otherwise func()) {
	if cond.Op == OpConst {
		if cond.K != 0 {
			then()
		} else if otherwise != nil {
			otherwise()
		}
		return
	}
	thenStmts, thenDead := b.Nested(then)
	elseStmts, elseDead := b.Nested(otherwise)
	if len(thenStmts)+len(elseStmts) > 0 {
		b.add(Stmt{Kind: If, X: cond, Body: thenStmts, Else: elseStmts})
	}
	if thenDead && elseDead {
		b.Unreachable()
	}
}

// Choose is If without an else, but it calls then even on a constant that rules
// it out, for a caller that has to see all of its input.
func (b *Builder) Choose(cond *Expr, then func()) {
	if cond.Is(0) {
		b.Nested(func() {
			b.dead = true
			then()
		})
		return
	}
	b.If(cond, then, nil)
}

// Block builds statements that a Jump to label leaves.
func (b *Builder) Block(label int64, build func()) {
	body, dead := b.Nested(build)
	n := len(body)
	if n > 0 && body[n-1].Kind == Jump && body[n-1].K == label {
		body = body[:n-1]
	}
	b.add(Stmt{Kind: Block, K: label, Body: body})
	if dead && !b.jumped[label] {
		b.Unreachable()
	}
}

// Loop builds statements that a Jump to label starts again.
func (b *Builder) Loop(label int64, build func()) {
	body, dead := b.Nested(build)
	b.add(Stmt{Kind: Loop, K: label, Body: body})
	if dead {
		b.Unreachable()
	}
}
