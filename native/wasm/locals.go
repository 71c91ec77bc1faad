package wasm

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/native/lir"
)

// fewVariables is the number up to which sharing locals is not worth the time.
const fewVariables = 1000

// assignLocals gives each variable a local, and says which locals are floats.
// In a large function, variables share locals: WebAssembly limits their number,
// and Cranelift's memory grows with locals times blocks.
func assignLocals(f *lir.Func) (locals []int, floats []bool) {
	locals = make([]int, len(f.Floats))
	for v := range locals {
		locals[v] = v
	}
	if len(locals) <= fewVariables || f.Tangled {
		return locals, f.Floats
	}
	scan := lifeScanner{lives: make([]life, len(locals))}
	scan.stmts(f.Body)
	byStart := slices.DeleteFunc(slices.Clone(locals[f.NumParams:]), func(v int) bool { return scan.lives[v].start == 0 })
	byEnd := slices.Clone(byStart)
	slices.SortFunc(byStart, func(a, b int) int { return cmp.Compare(scan.lives[a].start, scan.lives[b].start) })
	slices.SortFunc(byEnd, func(a, b int) int { return cmp.Compare(scan.lives[a].last(), scan.lives[b].last()) })
	floats = slices.Clone(f.Floats[:f.NumParams])
	free := map[bool][]int{}
	for _, v := range byStart {
		for ; scan.lives[byEnd[0]].last() < scan.lives[v].start; byEnd = byEnd[1:] {
			ended := byEnd[0]
			free[f.Floats[ended]] = append(free[f.Floats[ended]], locals[ended])
		}
		if spare := free[f.Floats[v]]; len(spare) > 0 {
			locals[v], free[f.Floats[v]] = spare[len(spare)-1], spare[:len(spare)-1]
		} else {
			locals[v], floats = len(floats), append(floats, f.Floats[v])
		}
	}
	return locals, floats
}

// life is the stretch of statements over which a variable may hold a value.
type life struct {
	start, end int
	// through is the outermost loop that mentions the variable but starts after it does.
	through *stretch
}

type stretch struct{ start, end int }

func (l life) last() int {
	if l.through != nil {
		return max(l.end, l.through.end)
	}
	return l.end
}

type lifeScanner struct {
	lives []life
	now   int
	loops []*stretch // those that are open, outermost first
}

func (s *lifeScanner) stmts(list []*lir.Stmt) {
	for _, stmt := range list {
		s.now++
		s.mention(stmt.X, stmt.Y)
		s.mention(stmt.Args...)
		s.mention(stmt.Results...)
		if stmt.Kind == lir.Loop {
			s.loops = append(s.loops, &stretch{start: s.now})
		}
		s.stmts(stmt.Body)
		s.stmts(stmt.Else)
		if stmt.Kind == lir.Loop {
			s.loops[len(s.loops)-1].end, s.loops = s.now, s.loops[:len(s.loops)-1]
		}
	}
}

func (s *lifeScanner) mention(exprs ...*lir.Expr) {
	for _, e := range exprs {
		if e == nil {
			continue
		}
		if e.Op != lir.OpVar {
			s.mention(e.X, e.Y, e.Z)
			continue
		}
		l := &s.lives[e.K]
		if l.start == 0 {
			l.start = s.now
		}
		l.end = s.now
		if at, _ := slices.BinarySearchFunc(s.loops, l.start, func(loop *stretch, start int) int { return cmp.Compare(loop.start, start) }); at < len(s.loops) {
			l.through = s.loops[at]
		}
	}
}
