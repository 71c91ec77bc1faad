package constructs

import (
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/mir"
)

func (w *walker) expr(expr hako.Expr) {
	switch e := expr.(type) {
	case nil:
		return
	case *hako.Block:
		w.note("block as a value")
		w.block(e.Stmts)
		return
	case *hako.Assign:
		w.note("assignment as a value")
		w.assign(e)
		return
	case *hako.Ternary:
		w.choice("?:", e.Cond, e.Then, e.Else)
		return
	case *hako.Match:
		w.match(e)
		return
	case *hako.Binary:
		if tree.IsLogical(e) {
			w.choice("&& or ||", e.Left, e.Right)
			return
		}
		if e.Op == "??" {
			w.choice("??", e.Left, e.Right)
			return
		}
	}
	w.operation(expr)
	for _, child := range hako.Children(expr) {
		w.expr(child.(hako.Expr))
	}
}

// condition walks the test of an if or a loop, where a comparison is nothing special.
func (w *walker) condition(cond hako.Expr) {
	compared := tree.Comparison(cond)
	if compared == nil {
		w.expr(cond)
		return
	}
	w.expr(compared.Left)
	w.expr(compared.Right)
}

// operation records an expression that evaluates all its parts.
func (w *walker) operation(expr hako.Expr) {
	switch e := expr.(type) {
	case *hako.Name:
		if slices.Contains(w.ended, e.Name) {
			w.noteAt("counter read after its loop", place{})
		}
	case *hako.Literal:
		w.literal(e)
	case *hako.Unary:
		w.note("unary " + e.Op)
	case *hako.Binary:
		w.operator(e.Op)
		if tree.Comparison(e) != nil && w.at.loops == 0 {
			w.note("comparison as a value")
		}
	case *hako.Call:
		w.note("call")
	case *hako.MethodCall:
		w.call(e)
	case *hako.FieldOf:
		w.note("field")
		w.optional(e.Optional)
	case *hako.Index:
		w.note("index")
	case *hako.New:
		w.creation(e.Box)
	case *hako.Array:
		w.creation("ArrayBox")
	case *hako.Map:
		w.creation("MapBox")
	case *hako.NewRecord, *hako.With:
		w.note("record")
	case *hako.NewVariant:
		w.note("enum")
	case *hako.Check:
		w.note("check")
	}
}

func (w *walker) literal(e *hako.Literal) {
	w.typed("literal", e.Type)
	switch e.Value.Type {
	case mir.TypeFloat:
		w.noteAt("float", place{})
	case mir.TypeString:
		w.noteAt("string", place{})
	case mir.TypeNull:
		w.noteAt("null", place{})
	default:
	}
}

// operator leaves out addition and the comparisons, which any loop has.
func (w *walker) operator(op string) {
	switch op {
	case "-", "*":
		w.note("- or *")
	case "/", "%":
		w.note("division")
	case "&", "|", "^", "<<", ">>":
		w.note("bit operator")
	}
}

func (w *walker) creation(box string) {
	if w.declared[box] {
		box = "user box"
	}
	w.note(box)
}

func (w *walker) optional(is bool) {
	if is {
		w.note("?.")
	}
}

func (w *walker) call(e *hako.MethodCall) {
	w.optional(e.Optional)
	w.note("call")
	if !w.declared[e.Name] {
		w.note(e.Name + "()")
	}
}

// choice records an expression whose arms may not run.
func (w *walker) choice(construct string, first hako.Expr, arms ...hako.Expr) {
	w.note(construct)
	if w.within != "" {
		w.note(construct + " within " + w.within)
	}
	w.expr(first)
	outer := w.within
	w.within = construct
	for _, arm := range arms {
		w.expr(arm)
	}
	w.within = outer
}

func (w *walker) match(e *hako.Match) {
	arms := []hako.Expr{e.Default}
	for _, arm := range e.Arms {
		arms = append(arms, arm.Guard, arm.Value)
	}
	if slices.ContainsFunc(e.Arms, func(arm *hako.Arm) bool { return arm.Guard != nil }) {
		w.note("guard of an arm")
	}
	if slices.ContainsFunc(e.Arms, func(arm *hako.Arm) bool { return arm.Shape != nil }) {
		w.note("type or variant as a pattern")
	}
	w.choice("match", e.Subject, arms...)
}
