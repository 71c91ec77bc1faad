package outcome

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/prepcheck/prepcheck/mir"
)

// storedInput is an Input as JSON has it.
type storedInput struct {
	Entry   string            `json:"entry,omitempty"`
	Args    []storedValue     `json:"args,omitzero"`
	Env     map[string]string `json:"env,omitempty"`
	Answers []storedValue     `json:"answers,omitempty"`
}

// storedValue is a constant as JSON spells it, or a storedObject. A list is short for an array that has no id.
type storedValue struct {
	constant mir.Const
	object   *storedObject
}

// storedObject is one of: a reference to the object with an id, a float or a string that JSON cannot spell, an array, a map, or a box.
type storedObject struct {
	Ref    int                    `json:"ref,omitempty"`
	Float  string                 `json:"float,omitempty"`
	Bytes  []byte                 `json:"bytes,omitempty"`
	ID     int                    `json:"id,omitempty"`
	Array  []storedValue          `json:"array,omitzero"`
	Map    map[string]storedValue `json:"map,omitzero"`
	Box    string                 `json:"box,omitempty"`
	Fields map[string]storedValue `json:"fields,omitempty"`
}

func (s storedValue) MarshalJSON() ([]byte, error) {
	switch {
	case s.object != nil && s.object.Array != nil && s.object.ID == 0:
		return json.Marshal(s.object.Array)
	case s.object != nil:
		return json.Marshal(s.object)
	case s.constant.Type == mir.TypeString:
		return json.Marshal(s.constant.Text)
	}
	return []byte(s.constant.String()), nil
}

func (s *storedValue) UnmarshalJSON(text []byte) (err error) {
	switch {
	case text[0] == '[':
		s.object = &storedObject{}
		return json.Unmarshal(text, &s.object.Array)
	case text[0] == '{':
		s.object = &storedObject{}
		return decodeStrictly(text, s.object)
	case text[0] == '"':
		s.constant.Type = mir.TypeString
		return json.Unmarshal(text, &s.constant.Text)
	case text[0] == 'n':
	case text[0] == 't' || text[0] == 'f':
		s.constant = mir.Bool(text[0] == 't')
	case bytes.ContainsAny(text, ".eE"):
		s.constant, err = parseFloat(string(text))
	default:
		s.constant.Type = mir.TypeInt
		s.constant.Bits, err = strconv.ParseInt(string(text), 10, 64)
	}
	return err
}

func parseFloat(text string) (mir.Const, error) {
	x, err := strconv.ParseFloat(text, 64)
	return mir.Float(x), err
}

func decodeStrictly[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// MarshalJSON implements json.Marshaler. Only the objects that are shared get ids.
func (in Input) MarshalJSON() ([]byte, error) {
	w := valueWriter{objects: map[*Contents]*storedObject{}}
	return json.Marshal(storedInput{in.Entry, w.list(in.Args), in.Env, w.list(in.Answers)})
}

type valueWriter struct {
	objects map[*Contents]*storedObject
	lastID  int
}

func (w *valueWriter) list(values []Value) []storedValue {
	if values == nil {
		return nil
	}
	stored := make([]storedValue, len(values))
	for i, v := range values {
		stored[i] = w.value(v)
	}
	return stored
}

func (w *valueWriter) value(v Value) storedValue {
	switch {
	case v.isNaN() || v.Type == mir.TypeFloat && math.IsInf(v.Float(), 0):
		return storedValue{object: &storedObject{Float: v.Const.String()}}
	case v.Type == mir.TypeString && !utf8.ValidString(v.Text):
		return storedValue{object: &storedObject{Bytes: []byte(v.Text)}}
	case v.Contents == nil:
		return storedValue{constant: v.Const}
	case w.objects[v.Contents] != nil:
		shared := w.objects[v.Contents]
		if shared.ID == 0 {
			w.lastID++
			shared.ID = w.lastID
		}
		return storedValue{object: &storedObject{Ref: shared.ID}}
	}
	object := &storedObject{}
	w.objects[v.Contents] = object
	items := w.list(v.Contents.Items)
	entries := map[string]storedValue{}
	for i, key := range v.Contents.Keys {
		entries[key] = items[i]
	}
	switch v.Type {
	case mir.TypeArray:
		object.Array = append([]storedValue{}, items...)
	case mir.TypeMap:
		object.Map = entries
	default:
		object.Box, object.Fields = v.Text, entries
	}
	return storedValue{object: object}
}

// UnmarshalJSON implements json.Unmarshaler.
func (in *Input) UnmarshalJSON(text []byte) error {
	var stored storedInput
	err := decodeStrictly(text, &stored)
	if err != nil {
		return err
	}
	r := valueReader{objects: map[int]Value{}}
	*in = Input{stored.Entry, r.list(stored.Args), stored.Env, r.list(stored.Answers)}
	return r.err
}

type valueReader struct {
	objects map[int]Value
	err     error
}

func (r *valueReader) list(stored []storedValue) []Value {
	if stored == nil {
		return nil
	}
	values := make([]Value, len(stored))
	for i, s := range stored {
		values[i] = r.value(s)
	}
	return values
}

func (r *valueReader) value(s storedValue) Value {
	object := s.object
	switch {
	case object == nil:
		return Value{Const: s.constant}
	case object.Float != "":
		x, err := parseFloat(object.Float)
		r.err = cmp.Or(r.err, err)
		return Value{Const: x}
	case object.Bytes != nil:
		return Value{Const: mir.String(string(object.Bytes))}
	case object.Array != nil:
		return r.object(object, mir.TypeArray, nil)
	case object.Map != nil:
		return r.object(object, mir.TypeMap, object.Map)
	case object.Box != "":
		return r.object(object, mir.TypeBox, object.Fields)
	}
	shared, known := r.objects[object.Ref]
	if !known {
		r.err = cmp.Or(r.err, errors.New(`an object needs "array", "map", "box", "float", "bytes", or a "ref" to an earlier "id"`))
	}
	return shared
}

func (r *valueReader) object(stored *storedObject, t mir.Type, entries map[string]storedValue) Value {
	v := Value{Const: mir.Const{Type: t}, Contents: &Contents{}}
	if t == mir.TypeBox {
		v.Text = stored.Box
	}
	if stored.ID != 0 {
		r.objects[stored.ID] = v
	}
	if t == mir.TypeArray {
		v.Contents.Items = r.list(stored.Array)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		v.Contents.Keys = append(v.Contents.Keys, key)
		v.Contents.Items = append(v.Contents.Items, r.value(entries[key]))
	}
	return v
}
