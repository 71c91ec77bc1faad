package lir

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"strings"
)

// Library is a set of functions translated from Go.
type Library struct {
	// Funcs is in the order of the source.
	Funcs      []*Func
	NumGlobals int

	byName map[string]*Func
}

// Func returns the function with that name, or nil.
func (l *Library) Func(name string) *Func { return l.byName[name] }

// FromGo translates the Go files of one package. They keep to a subset: every
// value is an int64 or a bool; the statements are assignment, if, for, switch,
// break, continue and return; nothing is recursive. Directives on a function
// set the flags of its Func: //lir:host, //lir:inline, //lir:stops, //lir:cold.
// text gives the word for the string literal in a call text("…").
//
// The source is part of the program, so anything outside the subset is a panic.
func FromGo(files fs.FS, text func(string) *Expr) *Library {
	t := &translator{
		Library: &Library{byName: map[string]*Func{}}, positions: token.NewFileSet(), text: text,
		decls: map[*Func]*ast.FuncDecl{}, consts: map[string]constSpec{}, globals: map[string]*Expr{},
	}
	names, _ := fs.Glob(files, "*.go")
	for _, name := range names {
		source, _ := fs.ReadFile(files, name)
		file, err := parser.ParseFile(t.positions, name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			panic(err)
		}
		for _, decl := range file.Decls {
			t.declare(decl)
		}
	}
	for _, f := range t.Funcs {
		t.translate(f)
	}
	return t.Library
}

type translator struct {
	*Library
	positions *token.FileSet
	text      func(string) *Expr
	decls     map[*Func]*ast.FuncDecl // those not yet translated
	consts    map[string]constSpec
	globals   map[string]*Expr
}

type constSpec struct {
	value ast.Expr
	iota  int64
}

func (t *translator) outsideSubset(node ast.Node) string {
	return fmt.Sprintf("%s: %T is outside the subset of Go", t.positions.Position(node.Pos()), node)
}

func (t *translator) declare(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		_, isOperator := operatorFuncs[decl.Name.Name]
		if isOperator {
			return
		}
		f := &Func{Name: decl.Name.Name, NumParams: decl.Type.Params.NumFields(), NumResults: decl.Type.Results.NumFields()}
		if decl.Doc != nil {
			for _, comment := range decl.Doc.List {
				directive := strings.TrimPrefix(comment.Text, "//lir:")
				f.Host, f.Inline = f.Host || directive == "host", f.Inline || directive == "inline"
				f.Stops, f.Cold = f.Stops || directive == "stops", f.Cold || directive == "cold"
			}
		}
		t.Funcs, t.byName[f.Name] = append(t.Funcs, f), f
		if !f.Host {
			t.decls[f] = decl
		}
	case *ast.GenDecl:
		t.declareValues(decl)
	}
}

func (t *translator) declareValues(decl *ast.GenDecl) {
	var values []ast.Expr
	for position, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue
		}
		if spec.Values != nil {
			values = spec.Values
		}
		for i, name := range spec.Names {
			if decl.Tok == token.CONST {
				t.consts[name.Name] = constSpec{values[i], int64(position)}
				continue
			}
			t.globals[name.Name] = &Expr{Op: OpGlobal, K: int64(t.NumGlobals)}
			t.NumGlobals++
		}
	}
}

func (t *translator) translate(f *Func) {
	decl := t.decls[f]
	if decl == nil {
		return
	}
	delete(t.decls, f)
	b, params := NewBuilder(f)
	body := &bodyTranslator{translator: t, Builder: b}
	for _, field := range decl.Type.Params.List {
		for _, name := range field.Names {
			body.scope, params = append(body.scope, binding{name.Name, params[0]}), params[1:]
		}
	}
	body.block(decl.Body.List)
	b.Finish()
	// A function that is one formula is always worth inlining.
	f.Inline = f.Inline || f.IsFormula()
}
