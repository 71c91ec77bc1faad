package hako

import "slices"

func (p *parser) file() *File {
	file := &File{Path: p.scanner.path}
	for p.tok.kind != endOfFile {
		at := p.tok.Pos
		switch {
		case p.skipRune():
		case p.accept("type"):
			name := p.name()
			p.expect("=")
			file.TypeNames = append(file.TypeNames, &TypeName{at, name, p.typeText(), false})
		case p.accept("brand"):
			name := p.name()
			p.expect(":")
			file.TypeNames = append(file.TypeNames, &TypeName{at, name, p.typeText(), true})
		case p.accept("enum"):
			file.Enums = append(file.Enums, p.enum(at))
		case p.accept("box"):
			file.Boxes = append(file.Boxes, p.box(at, InstanceBox))
		case p.accept("record"):
			file.Boxes = append(file.Boxes, p.box(at, Record))
		case p.accept("function"):
			file.Functions = append(file.Functions, p.method(at, p.name()))
		case p.accept("static"):
			p.static(at, file)
		case p.at("sync") && p.peek(1).is("box"):
			p.unsupported("a sync box")
		default:
			file.Script = p.appendStatement(file.Script)
		}
	}
	file.Usings = p.usings
	return file
}

func (p *parser) static(at Pos, file *File) {
	switch {
	case p.accept("function"):
		file.Functions = append(file.Functions, p.method(at, p.name()))
	case p.accept("const"):
		file.Tables = append(file.Tables, p.table(at))
	default:
		p.expect("box")
		file.Boxes = append(file.Boxes, p.box(at, StaticBox))
	}
}

// skipRune passes an annotation such as `@rune Hint(inline)`, which does nothing at run time.
func (p *parser) skipRune() bool {
	runes := []string{"rune", "hint", "contract", "intrinsic_candidate"}
	if !p.at("@") || !slices.Contains(runes, p.peek(1).text) || p.peek(2).is("=") {
		return false
	}
	p.advance()
	if p.word() == "rune" {
		p.word()
	}
	if p.accept("(") {
		list(p, ")", p.expr)
	}
	return true
}

func (p *parser) using() *Using {
	using := &Using{Pos: p.expect("using")}
	if p.tok.kind == quoted {
		using.Target = p.advance().text
	} else {
		using.Target = p.dottedName()
	}
	if p.continues("as") {
		p.advance()
		using.Alias = p.name()
	}
	return using
}

func (p *parser) table(at Pos) *Table {
	table := &Table{Pos: at, Name: p.name()}
	p.expect(":")
	table.Element = p.name()
	for _, text := range []string{"[", "]", "=", "["} {
		p.expect(text)
	}
	table.Values = list(p, "]", p.expr)
	return table
}

func (p *parser) enum(at Pos) *Enum {
	enum := &Enum{Pos: at, Name: p.name()}
	p.typeArguments()
	p.expect("{")
	enum.Variants = list(p, "}", p.variant)
	return enum
}

func (p *parser) variant() Variant {
	variant := Variant{Name: p.name()}
	if p.at("{") {
		p.unsupported("a variant with named fields")
	}
	if p.accept("(") {
		variant.Payload = list(p, ")", p.typeText)
	}
	return variant
}

func (p *parser) box(at Pos, kind BoxKind) *Box {
	box := &Box{Pos: at, Kind: kind, Name: p.name()}
	p.typeArguments()
	if p.at("implements") {
		p.unsupported("implements")
	}
	p.expect("{")
	var eager []*Field
	for !p.accept("}") {
		if p.at("birth_once") && p.modifies() {
			eager = append(eager, p.birthOnce(box))
		} else {
			p.member(box)
		}
		p.accept(",")
	}
	box.Fields = append(box.Fields, eager...) // they get their values after all the others
	return box
}

// modifies reports whether a word such as `get` is a modifier. It is one before a name on its line, and else a name itself.
func (p *parser) modifies() bool {
	next := p.peek(1)
	return next.isWord() && next.Line == p.tok.Line
}

// birthOnce writes out `birth_once x: T => e`. It adds a method for e and a getter, and returns the hidden field.
func (p *parser) birthOnce(box *Box) *Field {
	at := p.advance().Pos
	compute := p.getter(p.fieldHead())
	name := compute.Name
	compute.Name, compute.Getter = "__compute_birth_"+name, false
	stored := &Field{Pos: at, Name: "__birth_" + name, Value: &MethodCall{Pos: at, Receiver: &Me{at}, Name: compute.Name}}
	read := &Return{at, &FieldOf{Pos: at, Owner: &Me{at}, Name: stored.Name}}
	getter := &Method{Pos: at, Name: name, Result: compute.Result, Getter: true, Body: &Block{at, []Stmt{read}}}
	box.Methods = append(box.Methods, compute, getter)
	return stored
}

func (p *parser) member(box *Box) {
	at, next := p.tok.Pos, p.peek(1)
	modifies := p.modifies()
	visibility := p.at("public") || p.at("private")
	switch {
	case p.skipRune():
	case p.at("static"):
		p.unsupported("a static member or initializer")
	case p.at("{"), modifies && p.at("once"):
		p.unsupported("a once or block-first field")
	case (visibility || p.at("init")) && next.is("{"):
		p.advance()
		p.advance()
		box.Fields = append(box.Fields, list(p, "}", p.fieldHead)...)
	case modifies && (visibility || p.at("method")):
		p.advance()
	case modifies && p.accept("get"):
		box.Methods = append(box.Methods, p.getter(p.fieldHead()))
	case modifies && p.accept("invariant"):
		p.expr()
	case modifies && p.accept("transition"):
		p.skipTransition()
	case p.accept("delegate"):
		box.Delegates = append(box.Delegates, p.delegates()...)
	case next.is("("):
		box.Methods = append(box.Methods, p.method(at, p.word()))
	default:
		p.field(box)
	}
}

func (p *parser) fieldHead() *Field {
	field := &Field{Pos: p.tok.Pos}
	field.Name = p.name()
	field.Type = p.annotation()
	return field
}

func (p *parser) field(box *Box) {
	field := p.fieldHead()
	if field.Type != "" && (p.at("=>") || p.at("{")) {
		box.Methods = append(box.Methods, p.getter(field))
		return
	}
	if p.accept("=") {
		field.Value = p.expr()
	}
	box.Fields = append(box.Fields, field)
}

func (p *parser) getter(head *Field) *Method {
	getter := &Method{Pos: head.Pos, Name: head.Name, Result: head.Type, Getter: true}
	if !p.accept("=>") {
		getter.Body = p.body()
		return getter
	}
	at := p.tok.Pos
	getter.Body = &Block{at, []Stmt{&Return{at, p.declaredValue()}}}
	if p.at("cleanup") {
		p.unsupported("a cleanup after a computed field's =>")
	}
	return getter
}

// skipTransition passes `E::A -> E::B by method`, which does nothing at run time.
func (p *parser) skipTransition() {
	p.shape()
	p.expect("-")
	p.expect(">")
	p.shape()
	p.expect("by")
	p.name()
}

func (p *parser) delegates() []*Delegate {
	field := p.name()
	p.expect("exposes")
	p.expect("{")
	return list(p, "}", func() *Delegate {
		delegate := &Delegate{Pos: p.tok.Pos, Field: field}
		delegate.Method = p.name()
		delegate.Name = delegate.Method
		if p.accept("as") {
			delegate.Name = p.name()
		}
		return delegate
	})
}

func (p *parser) method(at Pos, name string) *Method {
	method := &Method{Pos: at, Name: name}
	p.expect("(")
	method.Params = list(p, ")", func() Param { return Param{p.name(), p.annotation()} })
	method.Result = p.annotation()
	p.skipContracts()
	method.Body = p.body()
	return method
}

// skipContracts passes the clauses before a body. Hakorune does not check them.
func (p *parser) skipContracts() {
	for {
		switch {
		case p.accept("requires"), p.accept("ensures"):
			p.expr()
		case p.accept("uses"), p.accept(","):
			p.name()
		default:
			return
		}
	}
}

// body reads a function's block. A cleanup after it becomes its only statement.
func (p *parser) body() *Block {
	block := p.block()
	if p.at("cleanup") {
		return &Block{block.Pos, []Stmt{p.withCleanup(block)}}
	}
	return block
}
