package tree

import (
	"iter"
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/mir"
)

// Methods lists a file's functions and the methods of its boxes.
func Methods(file *hako.File) []*hako.Method {
	methods := slices.Clone(file.Functions)
	for _, box := range file.Boxes {
		methods = append(methods, box.Methods...)
	}
	return methods
}

// Bodies lists the blocks of those, and the file's script if it has one.
func Bodies(file *hako.File) []*hako.Block {
	var bodies []*hako.Block
	for _, method := range Methods(file) {
		bodies = append(bodies, method.Body)
	}
	if len(file.Script) > 0 {
		bodies = append(bodies, &hako.Block{Stmts: file.Script})
	}
	return bodies
}

// All yields the nodes of the type N in some trees, in source order.
func All[N hako.Node, R hako.Node](roots ...R) iter.Seq[N] {
	return func(yield func(N) bool) {
		more := true
		for _, root := range roots {
			hako.Inspect(root, func(node hako.Node) bool {
				wanted, is := node.(N)
				if is && more {
					more = yield(wanted)
				}
				return more
			})
		}
	}
}

// Has reports whether a tree holds a node of the type N.
func Has[N hako.Node](root hako.Node) bool {
	for range All[N](root) {
		return true
	}
	return false
}

// NameOf returns the name that an expression is, or "".
func NameOf(e hako.Expr) string {
	name, is := e.(*hako.Name)
	if !is {
		return ""
	}
	return name.Name
}

// Assigned returns the variable that a statement assigns to, or "".
func Assigned(stmt hako.Stmt) string {
	assign, is := stmt.(*hako.Assign)
	if !is {
		return ""
	}
	return NameOf(assign.Target)
}

// IsExit reports whether a statement is break, continue or return.
func IsExit(stmt hako.Stmt) bool {
	switch stmt.(type) {
	case *hako.Break, *hako.Continue, *hako.Return:
		return true
	}
	return false
}

// Comparison returns an expression that compares two values, or nil.
func Comparison(e hako.Expr) *hako.Binary {
	binary, is := e.(*hako.Binary)
	if !is || !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, binary.Op) {
		return nil
	}
	return binary
}

// IsLogical reports whether an expression is && or ||.
func IsLogical(e hako.Expr) bool {
	binary, is := e.(*hako.Binary)
	return is && (binary.Op == "&&" || binary.Op == "||")
}

// IsEndless reports whether a loop's condition is the literal true.
func IsEndless(loop *hako.Loop) bool {
	literal, is := loop.Cond.(*hako.Literal)
	return is && literal.Value == mir.Bool(true)
}

// Counter returns the first variable that a loop tests and that one of its own statements assigns, or "".
// A loop(true) tests what its first if does.
func Counter(loop *hako.Loop) string {
	test := loop.Cond
	first := slices.IndexFunc(loop.Body.Stmts, Is[*hako.If])
	if IsEndless(loop) && first >= 0 {
		test = loop.Body.Stmts[first].(*hako.If).Cond
	}
	for name := range All[*hako.Name](test) {
		if slices.ContainsFunc(loop.Body.Stmts, func(s hako.Stmt) bool { return Assigned(s) == name.Name }) {
			return name.Name
		}
	}
	return ""
}

// Is reports whether a statement has the type S.
func Is[S hako.Stmt](stmt hako.Stmt) bool {
	_, is := stmt.(S)
	return is
}

// ElseOf returns the statements of an if's else part.
func ElseOf(s *hako.If) []hako.Stmt {
	switch part := s.Else.(type) {
	case nil:
		return nil
	case *hako.Block:
		return part.Stmts
	}
	return []hako.Stmt{s.Else}
}

// Operands lists the expressions whose values are used, outer ones first.
func Operands(bodies ...*hako.Block) []hako.Expr {
	var all []hako.Expr
	for node := range All[hako.Node](bodies...) {
		switch n := node.(type) {
		case *hako.Block, *hako.Cleanup, *hako.Fini:
		case *hako.Assign:
			all = append(all, n.Value)
		case *hako.If:
			all = append(all, n.Cond)
		case *hako.Loop:
			all = append(all, n.Cond)
		case *hako.GuardLet:
			all = append(all, n.Value)
		case *hako.RangeLoop:
			all = append(all, n.From, n.To)
		default:
			for _, child := range hako.Children(node) {
				all = append(all, child.(hako.Expr))
			}
		}
	}
	return all
}
