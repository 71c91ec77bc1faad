package constructs

import (
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/mir"
)

// Of returns the combination in a file.
func Of(file *hako.File) Combination {
	w := &walker{Combination: Combination{all: set{}}, declared: map[string]bool{}}
	for _, method := range tree.Methods(file) {
		if w.declared[method.Name] && method.Name != "birth" {
			w.note("two methods of one name")
		}
		w.declared[method.Name] = true
	}
	for _, box := range file.Boxes {
		w.declared[box.Name] = true
		w.box(box)
	}
	for _, function := range file.Functions {
		w.note("function")
		w.method(function)
	}
	w.block(file.Script)
	return w.Combination
}

type walker struct {
	Combination
	declared map[string]bool // the boxes and methods of the file
	at       place
	// variables are those in scope, and the first outside of them were declared outside the innermost loop.
	variables []string
	outside   int
	counters  []string // of the loops around
	ended     []string // the counters of the loops that the method has left
	// cleans is set once the method has had a cleanup.
	cleans bool
	// within names the part of an expression that may not run, if the walk is in one.
	within string
}

// noteHere records a statement, whose place matters in full.
func (w *walker) noteHere(construct string) { w.noteAt(construct, w.at) }

// note records a construct for which it only matters whether it is in a loop.
func (w *walker) note(construct string) { w.noteAt(construct, place{loops: min(w.at.loops, 1)}) }

func (w *walker) noteAt(construct string, at place) {
	w.all[construct] |= at.implied()
	if at.loops > 0 {
		w.nests[len(w.nests)-1][construct] |= at.implied()
	}
}

// noteCommon records a statement that any program has, unless it stands where any program has it.
func (w *walker) noteCommon(construct string) {
	if w.at != (place{}) {
		w.noteHere(construct)
	}
}

func (w *walker) box(box *hako.Box) {
	for _, field := range box.Fields {
		w.typed("field", field.Type)
		if field.Value != nil {
			w.note("first value of a field")
		}
	}
	if len(box.Delegates) > 0 {
		w.note("delegate")
	}
	for _, method := range box.Methods {
		if method.Getter {
			w.note("computed field")
		}
		if method.Name == "birth" || method.Name == "toString" {
			w.note("own " + method.Name + "()")
		} else if isBuiltIn(method.Name) {
			w.note("method with a built-in's name")
		}
		w.method(method)
	}
}

func isBuiltIn(method string) bool {
	return slices.ContainsFunc([]mir.Type{mir.TypeArray, mir.TypeMap, mir.TypeString}, func(t mir.Type) bool { return len(mir.Methods(t, method)) > 0 })
}

func (w *walker) typed(what, typ string) {
	_, isExact := mir.IntTypeNamed(typ)
	if isExact {
		w.note("exact type")
	} else if typ != "" {
		w.note("typed " + what)
	}
}

func (w *walker) method(method *hako.Method) {
	for _, param := range method.Params {
		w.typed("parameter", param.Type)
		w.variables = append(w.variables, param.Name)
	}
	w.typed("result", method.Result)
	w.block(method.Body.Stmts)
	w.variables, w.ended, w.cleans = nil, nil, false
}

func (w *walker) block(stmts []hako.Stmt) {
	scope := len(w.variables)
	for _, stmt := range stmts {
		w.stmt(stmt)
	}
	w.variables = w.variables[:scope]
}

func (w *walker) stmt(stmt hako.Stmt) {
	switch s := stmt.(type) {
	case *hako.Block:
		w.note("block")
		w.block(s.Stmts)
	case *hako.Local:
		w.local(s)
	case *hako.Assign:
		w.assign(s)
	case *hako.If:
		w.branches(s)
	case *hako.Loop:
		w.loop(s)
	case *hako.RangeLoop:
		w.note("range loop")
		w.block(s.Body.Stmts)
	case *hako.Break:
		w.noteHere("break")
	case *hako.Continue:
		w.noteHere("continue")
	case *hako.Return:
		w.noteCommon("return")
		w.expr(s.Value)
	case *hako.PrintStmt:
		w.effect()
		w.expr(s.Value)
	case *hako.ExprStmt:
		w.effect()
		w.expr(s.Value)
	case *hako.GuardLet:
		w.note("guard let")
		w.expr(s.Value)
		w.block(s.Else.Stmts)
	case *hako.Cleanup:
		w.cleanup(s.Handler)
		w.block(s.Body.Stmts)
	case *hako.Fini:
		w.cleanup(s.Handler)
	}
}

// effect records a statement that does more than set a variable.
func (w *walker) effect() {
	if w.at.loops > 0 {
		w.noteHere("effect")
	}
}

func (w *walker) cleanup(handler *hako.Block) {
	w.note("cleanup")
	if w.cleans {
		w.note("second cleanup")
	}
	w.cleans = true
	w.block(handler.Stmts)
}

func (w *walker) local(s *hako.Local) {
	w.expr(s.Value)
	w.typed("local", s.Type)
	if slices.Contains(w.variables, s.Name) {
		w.note("shadowing")
	}
	if s.Value == nil {
		w.note("null")
	}
	w.variables = append(w.variables, s.Name)
}

func (w *walker) assign(s *hako.Assign) {
	w.expr(s.Value)
	if s.Op != "" {
		w.operator(s.Op)
	}
	name := tree.Assigned(s)
	if name != "" && s.Op == "" && tree.NameOf(s.Value) == name {
		w.note("assignment to itself")
	} else if name != "" && s.Op == "" && tree.NameOf(s.Value) != "" {
		w.note("copy of a variable")
	}
	switch {
	case name == "":
		w.effect()
		w.note("store")
		w.expr(s.Target)
	case w.within != "":
		w.note("assignment within " + w.within)
	case len(w.counters) > 0 && name == w.counters[len(w.counters)-1]:
		if w.at.branch != noBranch {
			w.note("step in an if")
		}
	case slices.Contains(w.counters, name):
		w.note("step of an outer counter")
	case slices.Contains(w.variables[w.outside:], name) && w.at.loops > 0:
		w.noteHere("update of the body's own local")
	default:
		w.noteCommon("update")
	}
}

func (w *walker) branches(s *hako.If) {
	w.noteHere("if")
	if w.at.loops > 0 && tree.Comparison(s.Cond) == nil && !tree.IsLogical(s.Cond) {
		w.note("plain condition")
	}
	w.condition(s.Cond)
	outer := w.at.branch
	then, otherwise := inIf, inElse
	if outer != noBranch {
		then, otherwise = inNestedIf, inNestedIf
	}
	if s.Else != nil {
		w.note("else")
	}
	w.at.branch = then
	w.block(s.Then.Stmts)
	w.at.branch = otherwise
	w.block(tree.ElseOf(s))
	w.at.branch = outer
}

func (w *walker) loop(s *hako.Loop) {
	w.noteHere("loop")
	if w.cleans {
		w.note("loop under a cleanup")
	}
	at, outside := w.at, w.outside
	if at.loops == 0 {
		w.nests = append(w.nests, set{})
	}
	counter := tree.Counter(s)
	if at.loops > 0 && !slices.Contains(w.variables[outside:], counter) {
		w.note("inner counter that outlives the outer loop")
	}
	w.ended = slices.DeleteFunc(w.ended, func(name string) bool { return name == counter })
	w.at, w.outside, w.counters = place{loops: min(at.loops+1, deepestLoop)}, len(w.variables), append(w.counters, counter)
	w.header(s)
	w.order(s.Body.Stmts, counter)
	w.block(s.Body.Stmts)
	w.at, w.outside, w.counters = at, outside, w.counters[:len(w.counters)-1]
	w.ended = append(w.ended, counter)
}

func (w *walker) header(s *hako.Loop) {
	compared := tree.Comparison(s.Cond)
	switch {
	case tree.IsEndless(s):
		w.note("true as the condition")
		return
	case compared == nil:
		w.note("compound condition")
	case compared.Op != "<":
		w.note("counter test other than <")
	}
	w.condition(s.Cond)
}

// order records how the statements of a loop's body follow each other.
func (w *walker) order(stmts []hako.Stmt, counter string) {
	loops := 0
	for i, stmt := range stmts {
		if tree.Assigned(stmt) == counter && counter != "" && i < len(stmts)-1 {
			w.note("early step")
		}
		if tree.Has[*hako.Loop](stmt) {
			loops++
		}
		beforeLoop := i+1 < len(stmts) && tree.Is[*hako.Loop](stmts[i+1])
		if tree.Is[*hako.Local](stmt) && !beforeLoop {
			w.note("local")
		}
	}
	if loops > 1 {
		w.note("two loops")
	}
}
