package wasm

import (
	"encoding/binary"

	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// The layout of memory: a word that says where the runtime's share starts, the
// runtime's globals, and the static data.
const (
	memoryStartAt = 8
	globalsAt     = 16
	dataAt        = 1024
	firstPages    = 16
)

const (
	i32 = 0x7f
	i64 = 0x7e
	f64 = 0x7c
)

// binaryModule is a WebAssembly module in the making.
type binaryModule struct {
	indexes map[*lir.Func]int
	types   map[[2]int]int
	imports []*lir.Func

	typeSection []byte
}

func appendCount(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSigned(out []byte, n int64) []byte {
	for ; n < -64 || n > 63; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)&0x7f)
}

func appendSized(out, contents []byte) []byte {
	return append(appendCount(out, len(contents)), contents...)
}

func appendSection(out []byte, id byte, count int, entries []byte) []byte {
	return appendSized(append(out, id), append(appendCount(nil, count), entries...))
}

func (m *binaryModule) typeOf(f *lir.Func) int {
	shape := [2]int{f.NumParams, f.NumResults}
	index, known := m.types[shape]
	if !known {
		index = len(m.types)
		m.types[shape], m.typeSection = index, append(m.typeSection, 0x60)
		for _, count := range shape {
			m.typeSection = appendCount(m.typeSection, count)
			for range count {
				m.typeSection = append(m.typeSection, i64)
			}
		}
	}
	return index
}

// encode returns a module that defines the functions, and what it imports after
// its memory: all else that they call. It exports each of exported by its name.
func encode(defined, exported []*lir.Func) (code []byte, imports []*lir.Func, err error) {
	m := &binaryModule{indexes: map[*lir.Func]int{}, types: map[[2]int]int{}}
	for _, f := range defined {
		m.indexes[f] = 0
	}
	importSection := []byte{0, 0, 2, 0, firstPages} // no names: imports are given in order
	for _, f := range defined {
		lir.Walk(f.Body, func(s *lir.Stmt) {
			if s.Kind != lir.Call {
				return
			}
			_, known := m.indexes[s.Callee]
			if !known && builtins[s.Callee.Name] == nil {
				m.indexes[s.Callee], m.imports = len(m.imports), append(m.imports, s.Callee)
				importSection = appendCount(append(importSection, 0, 0, 0), m.typeOf(s.Callee))
			}
		})
	}
	var functionSection, exportSection, codeSection []byte
	for i, f := range defined {
		m.indexes[f] = len(m.imports) + i
		functionSection = appendCount(functionSection, m.typeOf(f))
	}
	for _, f := range exported {
		exportSection = appendCount(append(appendSized(exportSection, []byte(f.Name)), 0), m.indexes[f])
	}
	w := &bodyWriter{indexes: m.indexes}
	hintSection := appendCount(appendSized(nil, []byte("metadata.code.branch_hint")), len(defined))
	for _, f := range defined {
		err = w.function(f)
		if err != nil {
			return nil, nil, err
		}
		hintSection = append(appendCount(appendCount(hintSection, m.indexes[f]), w.numHints), w.hints...)
		codeSection = appendSized(codeSection, w.out)
	}
	code = appendSection([]byte("\x00asm\x01\x00\x00\x00"), 1, len(m.types), m.typeSection)
	code = appendSection(code, 2, 1+len(m.imports), importSection)
	code = appendSection(code, 3, len(defined), functionSection)
	code = appendSection(code, 7, len(exported), exportSection)
	code = appendSized(append(code, 0), hintSection)
	return appendSection(code, 10, len(defined), codeSection), m.imports, nil
}
