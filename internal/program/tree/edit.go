// Package tree makes edited copies of Hakorune source trees. A tree is never changed in place.
package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/hako"
)

// Edit says what takes the place of some nodes. Their replacements are edited too, so a
// node may give way to its children, but not to something that holds the node itself.
type Edit struct {
	Stmts map[hako.Stmt][]hako.Stmt
	Exprs map[hako.Expr]hako.Expr
	// Methods and Fields replace declarations.
	Methods map[*hako.Method]*hako.Method
	Fields  map[*hako.Field]*hako.Field
}

// Stmt returns the edit that replaces one statement by any number.
func Stmt(old hako.Stmt, with ...hako.Stmt) Edit {
	return Edit{Stmts: map[hako.Stmt][]hako.Stmt{old: with}}
}

// Expr returns the edit that replaces one expression.
func Expr(old, with hako.Expr) Edit { return Edit{Exprs: map[hako.Expr]hako.Expr{old: with}} }

// Join returns one edit that makes them all. Where two replace one node, the first counts.
func Join(edits ...Edit) Edit {
	var all Edit
	for _, e := range edits {
		addNew(&all.Stmts, e.Stmts)
		addNew(&all.Exprs, e.Exprs)
		addNew(&all.Methods, e.Methods)
		addNew(&all.Fields, e.Fields)
	}
	return all
}

func addNew[K comparable, V any](to *map[K]V, from map[K]V) {
	if *to == nil {
		*to = map[K]V{}
	}
	for key, value := range from {
		_, taken := (*to)[key]
		if !taken {
			(*to)[key] = value
		}
	}
}

// Apply returns the edited copy of a file.
func (e Edit) Apply(file *hako.File) *hako.File {
	edited := *file
	edited.Boxes, edited.Functions, edited.Script = each(file.Boxes, e.box), each(file.Functions, e.method), e.stmts(file.Script)
	return &edited
}

func each[T any](items []T, change func(T) T) []T {
	changed := slices.Clone(items)
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func (e Edit) box(box *hako.Box) *hako.Box {
	edited := *box
	edited.Fields, edited.Methods = each(box.Fields, e.field), each(box.Methods, e.method)
	return &edited
}

func (e Edit) field(field *hako.Field) *hako.Field {
	if e.Fields[field] != nil {
		field = e.Fields[field]
	}
	return &hako.Field{Name: field.Name, Type: field.Type, Value: e.Expr(field.Value)}
}

func (e Edit) method(method *hako.Method) *hako.Method {
	if e.Methods[method] != nil {
		method = e.Methods[method]
	}
	edited := *method
	edited.Body = e.block(method.Body)
	return &edited
}

func (e Edit) block(block *hako.Block) *hako.Block { return &hako.Block{Stmts: e.stmts(block.Stmts)} }

func (e Edit) stmts(stmts []hako.Stmt) []hako.Stmt {
	var edited []hako.Stmt
	for _, stmt := range stmts {
		with, replaced := e.Stmts[stmt]
		if replaced {
			edited = append(edited, e.stmts(with)...)
		} else {
			edited = append(edited, e.Stmt(stmt))
		}
	}
	return edited
}

// Stmt returns a copy of a statement with its parts edited.
func (e Edit) Stmt(stmt hako.Stmt) hako.Stmt {
	switch s := stmt.(type) {
	case *hako.Block:
		return e.block(s)
	case *hako.Local:
		return &hako.Local{Name: s.Name, Type: s.Type, Value: e.Expr(s.Value)}
	case *hako.Assign:
		return e.assign(s)
	case *hako.If:
		return &hako.If{Cond: e.Expr(s.Cond), Then: e.block(s.Then), Else: e.otherwise(s.Else)}
	case *hako.GuardLet:
		return &hako.GuardLet{Pattern: s.Pattern, Value: e.Expr(s.Value), Else: e.block(s.Else)}
	case *hako.Loop:
		return &hako.Loop{Cond: e.Expr(s.Cond), Body: e.block(s.Body)}
	case *hako.RangeLoop:
		return &hako.RangeLoop{Name: s.Name, From: e.Expr(s.From), To: e.Expr(s.To), Body: e.block(s.Body)}
	case *hako.Return:
		return &hako.Return{Value: e.Expr(s.Value)}
	case *hako.PrintStmt:
		return &hako.PrintStmt{Value: e.Expr(s.Value)}
	case *hako.ExprStmt:
		return &hako.ExprStmt{Value: e.Expr(s.Value)}
	case *hako.Cleanup:
		return &hako.Cleanup{Body: e.block(s.Body), Handler: e.block(s.Handler)}
	case *hako.Fini:
		return &hako.Fini{Handler: e.block(s.Handler)}
	case *hako.Break:
		return &hako.Break{}
	case *hako.Continue:
		return &hako.Continue{}
	}
	return stmt
}

func (e Edit) assign(s *hako.Assign) *hako.Assign {
	return &hako.Assign{Target: e.Expr(s.Target), Op: s.Op, Value: e.Expr(s.Value)}
}

// otherwise edits an else part, which must stay nothing, a block or an if.
func (e Edit) otherwise(part hako.Stmt) hako.Stmt {
	if part == nil {
		return nil
	}
	stmts := e.stmts([]hako.Stmt{part})
	if len(stmts) == 0 {
		return nil
	}
	switch stmts[0].(type) {
	case *hako.Block, *hako.If:
		if len(stmts) == 1 {
			return stmts[0]
		}
	}
	return &hako.Block{Stmts: stmts}
}

// Expr returns the edited copy of an expression, which may be nil.
func (e Edit) Expr(expr hako.Expr) hako.Expr {
	if e.Exprs[expr] != nil {
		return e.Expr(e.Exprs[expr])
	}
	switch x := expr.(type) {
	case *hako.Name:
		return &hako.Name{Name: x.Name}
	case *hako.Me:
		return &hako.Me{}
	case *hako.Literal:
		return &hako.Literal{Value: x.Value, Type: x.Type}
	case *hako.Block:
		return e.block(x)
	case *hako.Assign:
		return e.assign(x)
	case *hako.Unary:
		return &hako.Unary{Op: x.Op, Operand: e.Expr(x.Operand)}
	case *hako.Binary:
		return &hako.Binary{Op: x.Op, Left: e.Expr(x.Left), Right: e.Expr(x.Right)}
	case *hako.Ternary:
		return &hako.Ternary{Cond: e.Expr(x.Cond), Then: e.Expr(x.Then), Else: e.Expr(x.Else)}
	case *hako.Call:
		return &hako.Call{Name: x.Name, Args: each(x.Args, e.Expr), Extern: x.Extern}
	case *hako.MethodCall:
		return &hako.MethodCall{Receiver: e.Expr(x.Receiver), Name: x.Name, Args: each(x.Args, e.Expr), Optional: x.Optional}
	case *hako.FieldOf:
		return &hako.FieldOf{Owner: e.Expr(x.Owner), Name: x.Name, Optional: x.Optional}
	case *hako.Index:
		return &hako.Index{Owner: e.Expr(x.Owner), Key: e.Expr(x.Key)}
	case *hako.New:
		return &hako.New{Box: x.Box, Args: each(x.Args, e.Expr)}
	case *hako.Array:
		return &hako.Array{Items: each(x.Items, e.Expr)}
	case *hako.Map:
		return &hako.Map{Entries: each(x.Entries, e.entry)}
	case *hako.NewRecord:
		return &hako.NewRecord{Record: x.Record, Entries: each(x.Entries, e.entry)}
	case *hako.With:
		return &hako.With{Base: e.Expr(x.Base), Entries: each(x.Entries, e.entry)}
	case *hako.NewVariant:
		return &hako.NewVariant{Enum: x.Enum, Variant: x.Variant, Args: each(x.Args, e.Expr)}
	case *hako.Check:
		return &hako.Check{Label: x.Label, Entries: each(x.Entries, e.entry)}
	case *hako.Match:
		return &hako.Match{Subject: e.Expr(x.Subject), Arms: each(x.Arms, e.arm), Default: e.Expr(x.Default)}
	}
	return expr
}

// Copy returns a copy of an expression that shares no node with it.
func Copy(expr hako.Expr) hako.Expr { return Edit{}.Expr(expr) }

func (e Edit) entry(entry hako.Entry) hako.Entry {
	return hako.Entry{Key: entry.Key, Value: e.Expr(entry.Value)}
}

func (e Edit) arm(arm *hako.Arm) *hako.Arm {
	return &hako.Arm{Literals: arm.Literals, Shape: arm.Shape, Guard: e.Expr(arm.Guard), Value: e.Expr(arm.Value)}
}
