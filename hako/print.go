package hako

import (
	"regexp"
	"strings"
)

// Print returns source that parses to the same tree, positions aside. It keeps clear of
// what Hakorune's own parser trips over, and has a statement a line.
func Print(file *File) string {
	var p printer
	for _, using := range file.Usings {
		p.using(using)
	}
	for _, name := range file.TypeNames {
		if name.Brand {
			p.line("brand ", name.Name, ": ", name.Type)
		} else {
			p.line("type ", name.Name, " = ", name.Type)
		}
	}
	for _, table := range file.Tables {
		p.line("static const ", table.Name, ": ", table.Element, "[] = [")
		p.exprs(table.Values)
		p.write("]")
	}
	for _, enum := range file.Enums {
		p.enum(enum)
	}
	for _, box := range file.Boxes {
		p.box(box)
	}
	for _, function := range file.Functions {
		p.line("function ")
		p.method(function)
	}
	if len(file.Script) > 0 && len(file.Usings)+len(file.TypeNames) > 0 {
		p.write(";") // or the first statement might go on with the last declaration
	}
	p.indent++ // Hakorune drops a `local` in the first column
	p.stmts(file.Script)
	return p.text.String() + "\n"
}

type printer struct {
	text   strings.Builder
	indent int
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.text.WriteString(part)
	}
}

// line starts a new line.
func (p *printer) line(parts ...string) {
	if p.text.Len() > 0 {
		p.write("\n")
	}
	p.write(strings.Repeat("  ", p.indent))
	p.write(parts...)
}

// braces writes what lines adds, indented.
func (p *printer) braces(lines func()) {
	p.write("{")
	p.indent++
	lines()
	p.indent--
	p.line("}")
}

var dottedName = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$`)

func (p *printer) using(using *Using) {
	if dottedName.MatchString(using.Target) && !hasSynonym(using.Target) {
		p.line("using ", using.Target)
	} else {
		p.line("using ", quote(using.Target))
	}
	if using.Alias != "" {
		p.write(" as ", using.Alias)
	}
}

func hasSynonym(dotted string) bool {
	for part := range strings.SplitSeq(dotted, ".") {
		if synonyms[part].text != "" {
			return true
		}
	}
	return false
}

func (p *printer) enum(enum *Enum) {
	p.line("enum ", enum.Name, " ")
	p.braces(func() {
		for _, variant := range enum.Variants {
			p.line(variant.Name, parenthesized(variant.Payload))
		}
	})
}

// parenthesized is empty for an empty list.
func parenthesized(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (p *printer) box(box *Box) {
	p.line(string(box.Kind), " ", box.Name, " ")
	p.braces(func() {
		for _, field := range box.Fields {
			p.line()
			p.variable(field.Name, field.Type, field.Value)
			if field.Value != nil {
				p.write(";")
			}
		}
		for _, delegate := range box.Delegates {
			p.line("delegate ", delegate.Field, " exposes { ", delegate.Method, " as ", delegate.Name, " }")
		}
		for _, method := range box.Methods {
			p.line()
			p.method(method)
		}
	})
}

func annotated(name, typ string) string {
	if typ == "" {
		return name
	}
	return name + ": " + typ
}

func (p *printer) variable(name, typ string, value Expr) {
	p.write(annotated(name, typ))
	if value != nil {
		p.write(" = ")
		p.expr(value)
	}
}

func (p *printer) method(method *Method) {
	var params []string
	for _, param := range method.Params {
		params = append(params, annotated(param.Name, param.Type))
	}
	head := method.Name + "(" + strings.Join(params, ", ") + ")"
	if method.Getter {
		head = "get " + method.Name
	}
	p.write(annotated(head, method.Result), " ")
	p.block(method.Body)
}

func (p *printer) block(block *Block) { p.braces(func() { p.stmts(block.Stmts) }) }

func (p *printer) stmts(stmts []Stmt) {
	for i, stmt := range stmts {
		if i > 0 && wouldJoin(stmts[i-1], stmt) {
			p.write(";")
		}
		p.line()
		p.stmt(stmt)
	}
}

// wouldJoin reports whether a statement could be read as more of the one before it.
func wouldJoin(before, stmt Stmt) bool {
	ret, returns := before.(*Return)
	if returns && ret.Value == nil {
		return true
	}
	switch stmt := stmt.(type) {
	case *Block, *Cleanup:
		return true
	case *Assign:
		return !startsWithWord(stmt.Target)
	case *ExprStmt:
		return !startsWithWord(stmt.Value)
	}
	return false
}

func startsWithWord(e Expr) bool {
	switch e := e.(type) {
	case *Name, *Me, *New, *Call:
		return true
	case *MethodCall:
		return startsWithWord(e.Receiver)
	case *FieldOf:
		return startsWithWord(e.Owner)
	case *Index:
		return startsWithWord(e.Owner)
	}
	return false
}

func (p *printer) stmt(stmt Stmt) {
	switch s := stmt.(type) {
	case *Block:
		p.block(s)
	case *Local:
		p.write("local ")
		p.variable(s.Name, s.Type, s.Value)
	case *Assign:
		p.assign(s)
	case *If:
		p.write("if ")
		p.beforeBlock(s.Cond, ternaryPrecedence)
		p.block(s.Then)
		if s.Else != nil {
			p.write(" else ")
			p.stmt(s.Else)
		}
	case *GuardLet:
		p.write("guard let ", s.Pattern.text(), " = ")
		p.expr(s.Value)
		p.write(" else ")
		p.block(s.Else)
	case *Loop:
		p.write("loop")
		p.inParentheses(s.Cond)
		p.write(" ")
		p.block(s.Body)
	case *RangeLoop:
		p.write("loop ", s.Name, " in ")
		p.operand(s.From, precedences["+"])
		p.write("..")
		p.beforeBlock(s.To, precedences["+"])
		p.block(s.Body)
	case *Break:
		p.write("break")
	case *Continue:
		p.write("continue")
	case *Return:
		p.write("return")
		if s.Value != nil {
			p.write(" ")
			p.expr(s.Value)
		}
	case *PrintStmt:
		p.write("print")
		p.inParentheses(s.Value)
	case *ExprStmt:
		p.leading(s.Value)
	case *Cleanup:
		p.block(s.Body)
		p.write(" cleanup ")
		p.block(s.Handler)
	case *Fini:
		p.write("fini ")
		p.block(s.Handler)
	}
}

func (p *printer) assign(s *Assign) {
	p.expr(s.Target)
	p.write(" ", s.Op, "= ")
	p.expr(s.Value)
}
