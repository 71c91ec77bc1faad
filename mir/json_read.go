package mir

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// ParseJSON reads a module from UTF-8 JSON, in either dialect. It does not
// validate. The module keeps data, which must not change afterwards.
func ParseJSON(data []byte) (*Module, error) {
	r := &jsonReader{source: data, sorted: true}
	whole, err := wellFormed(data)
	if err != nil {
		return nil, err
	}
	m := r.module(whole)
	if r.err != nil {
		return nil, r.err
	}
	m.resolveFactories()
	m.source = data
	m.Layout = Layout{Sorted: r.sorted, Indented: bytes.HasPrefix(bytes.TrimLeft(whole, "{\r"), []byte("\n"))}
	return m, nil
}

// wellFormed checks that data is one JSON value, and returns it as a slice of data.
func wellFormed(data []byte) (jsontext.Value, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	value, err := decoder.ReadValue()
	var syntax *jsontext.SyntacticError
	switch end := int(decoder.InputOffset()); {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return nil, syntaxErrorAt(data, len(data), "the JSON ends early: is the file truncated?")
	case errors.As(err, &syntax):
		message := syntax.Err.Error()
		if message == "exceeded max depth" {
			message = "nested deeper than the limit of 10000 levels"
		}
		return nil, syntaxErrorAt(data, int(syntax.ByteOffset), "bad JSON: "+message)
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(data[end:])) > 0:
		rest := bytes.TrimLeft(data[end:], " \t\r\n")
		return nil, syntaxErrorAt(data, len(data)-len(rest), "more text follows the module")
	default:
		return data[end-len(value) : end], nil
	}
}

// jsonReader builds a module from well-formed JSON. It keeps the first error
// and reads on, so that callers need not check after each field.
type jsonReader struct {
	splitter
	names
	source []byte
	err    error
	sorted bool

	// Where the reader is, for messages.
	within jsontext.Value
	block  *Block

	instrs   slab[Instr]
	args     slab[Value]
	fields   members
	nested   [2]members
	elements []jsontext.Value
}

// fail records an error at the value, or at the object being read if the value is absent.
func (r *jsonReader) fail(at jsontext.Value, format string, args ...any) {
	if r.err != nil {
		return
	}
	if at == nil {
		at = r.within
	}
	message := fmt.Sprintf(format, args...)
	if r.block != nil {
		message = fmt.Sprintf("block %d, instruction %d: %s", r.f.BlockID(r.block.Label), len(r.block.Instrs), message)
	}
	if r.f != nil {
		message = fmt.Sprintf("function %s: %s", r.f.Name, message)
	}
	r.err = syntaxErrorAt(r.source, cap(r.source)-cap(at), message)
}

func (r *jsonReader) expect(kind jsontext.Kind, what string, raw jsontext.Value) {
	if raw.Kind() != kind {
		wanted := map[jsontext.Kind]string{'{': "an object", '[': "an array", '"': "a string"}[kind]
		r.fail(raw, "%s must be %s, but is %s", what, wanted, describe(raw))
	}
}

func (r *jsonReader) name(fields *members, key string) string {
	raw := fields.take(key)
	if raw.Kind() != '"' {
		r.expect('"', strconv.Quote(key), raw)
		return ""
	}
	return r.text(raw)
}

func (r *jsonReader) id(key string, raw jsontext.Value) int64 {
	id, ok := parseInt(raw)
	if !ok || id > maxID || id < -maxID {
		r.fail(raw, "%q must be an integer id below 2^53, but is %s", key, describe(raw))
		return 0
	}
	return id
}

// list returns the elements of the array under key, valid until the next call.
// An absent or null array is empty.
func (r *jsonReader) list(fields *members, key string) []jsontext.Value {
	raw := fields.take(key)
	if raw != nil && raw.Kind() != '[' {
		r.expect('[', strconv.Quote(key), raw)
	}
	r.elements = r.array(raw, r.elements[:0])
	return r.elements
}

func (r *jsonReader) requiredList(fields *members, key string) []jsontext.Value {
	return r.array(r.takeList(fields, key), nil)
}

// takeList takes out an array that must be there, without splitting it.
func (r *jsonReader) takeList(fields *members, key string) jsontext.Value {
	raw := fields.get(key)
	if raw.Kind() != '[' {
		r.expect('[', strconv.Quote(key), raw)
	}
	return fields.take(key)
}

func (r *jsonReader) module(raw jsontext.Value) *Module {
	r.within = raw
	r.expect('{', "a module", raw)
	hints, functions := r.objectWithList(raw, "functions")
	m := &Module{hints: hints}
	if m.hints.get("functions") == nil && string(m.hints.get("kind")) == `"Program"` {
		r.fail(raw, "this is a program's syntax tree, not MIR; %s", howToGetMIR)
	}
	if m.hints.get("schema_version") != nil {
		m.Dialect = Unified
	}
	r.takeList(&m.hints, "functions")
	m.Declarations = r.declarations(m.hints)
	m.hinted = m.clone()
	for _, function := range functions {
		m.Functions = append(m.Functions, r.function(function, m.Dialect))
	}
	return m
}

func (r *jsonReader) function(raw jsontext.Value, dialect Dialect) *Function {
	r.within, r.f = raw, nil
	r.expect('{', "a function", raw)
	hints, blocks := r.objectWithList(raw, "blocks")
	f := &Function{Name: "main", hints: hints}
	if f.hints.get("name") != nil {
		f.Name = r.name(&f.hints, "name")
	}
	r.names = newNames(f)
	r.params(dialect)
	metadata := r.object(f.hints.get("metadata"), nil)
	f.boolHints = r.boolHints(metadata)
	r.takeList(&f.hints, "blocks")
	for _, block := range blocks {
		f.Blocks = append(f.Blocks, r.readBlock(block))
	}
	if r.err == nil {
		r.applyRoutes(metadata)
	}
	r.findMentions()
	return f
}

// mostImpliedParams bounds the parameters that a function's name alone can ask for.
const mostImpliedParams = 1000

func (r *jsonReader) params(dialect Dialect) {
	f := r.f
	if f.hints.get("params") == nil && dialect == Unified {
		// Hakorune's reader for this dialect takes their number from the name.
		for _, method := range AsMethod(f.Name) {
			if method.Argc > mostImpliedParams {
				r.fail(nil, `its name asks for over %d parameters; list them in "params"`, mostImpliedParams)
				return
			}
			for id := range int64(method.Argc) {
				f.Params = append(f.Params, r.valueFor(id))
			}
			return
		}
	}
	for _, param := range r.list(&f.hints, "params") {
		if param.Kind() == '{' {
			param = r.object(param, nil).get("id")
		}
		f.Params = append(f.Params, r.valueFor(r.id("params", param)))
	}
}

func (r *jsonReader) boolHints(metadata members) map[int64]bool {
	var ids map[int64]bool
	for _, hint := range r.object(metadata.get("value_types"), nil) {
		if hint.value.Kind() != '"' || r.text(hint.value) != "i1" {
			continue
		}
		id, err := strconv.ParseInt(hint.key, 10, 64)
		if err == nil {
			if ids == nil {
				ids = map[int64]bool{}
			}
			ids[id] = true
		}
	}
	return ids
}

func (r *jsonReader) readBlock(raw jsontext.Value) *Block {
	r.within = raw
	r.expect('{', "a block", raw)
	fields, instrs := r.objectWithList(raw, "instructions")
	block := &Block{Label: r.labelFor(r.id("id", fields.take("id")))}
	r.takeList(&fields, "instructions")
	block.hints, block.Instrs = fields.kept(), make([]*Instr, 0, len(instrs))
	r.block = block
	for _, instr := range instrs {
		if r.err == nil {
			block.Instrs = append(block.Instrs, r.instr(instr))
		}
	}
	r.block = nil
	return block
}
