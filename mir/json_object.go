package mir

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// member is one key of a JSON object, with its value still as text.
type member struct {
	key   string
	value jsontext.Value
}

// members is a JSON object, in the order of its keys.
type members []member

func (ms members) get(key string) jsontext.Value {
	for _, m := range ms {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

// take removes a key and returns its value, or nil if it is absent or null.
func (ms *members) take(key string) jsontext.Value {
	for i, m := range *ms {
		if m.key == key {
			*ms = slices.Delete(*ms, i, i+1)
			if m.value.Kind() == 'n' {
				return nil
			}
			return m.value
		}
	}
	return nil
}

// kept copies the members out of the reader's scratch space.
func (ms members) kept() members {
	if len(ms) == 0 {
		return nil
	}
	return slices.Clone(ms)
}

// splitter takes apart JSON that is known to be well formed. The parts are
// slices of the input, so their place in the file can be told.
type splitter struct {
	keys map[string]string
}

// object appends the members of raw to into; none if raw is not an object.
func (s *splitter) object(raw jsontext.Value, into members) members {
	if raw.Kind() != '{' {
		return into
	}
	parts := partsOf(raw)
	for parts.more() {
		key := s.text(parts.next())
		into = append(into, member{key, parts.next()})
	}
	return into
}

// objectWithList is object, and in the same pass array for the member with that key, which is most of raw.
func (s *splitter) objectWithList(raw jsontext.Value, listKey string) (fields members, list []jsontext.Value) {
	if raw.Kind() != '{' {
		return nil, nil
	}
	parts := partsOf(raw)
	for parts.more() {
		key := s.text(parts.next())
		if key != listKey || parts.peek() != '[' {
			fields = append(fields, member{key, parts.next()})
			continue
		}
		start := parts.at
		parts.at++
		list = parts.rest(nil)
		fields = append(fields, member{key, raw[start:parts.at]})
	}
	return fields, list
}

// array appends the elements of raw to into; none if raw is not an array.
func (s *splitter) array(raw jsontext.Value, into []jsontext.Value) []jsontext.Value {
	if raw.Kind() != '[' {
		return into
	}
	parts := partsOf(raw)
	return parts.rest(into)
}

// text returns the contents of a JSON string. The same few recur all through
// a module, so they are interned.
func (s *splitter) text(raw jsontext.Value) string {
	if text, ok := s.keys[string(raw)]; ok {
		return text
	}
	if s.keys == nil {
		s.keys = map[string]string{}
	}
	unquoted, _ := jsontext.AppendUnquote(nil, raw)
	text := string(unquoted)
	s.keys[string(raw)] = text
	return text
}

// appendMembers continues an object that already has a member.
func appendMembers(out []byte, ms members) []byte {
	for _, m := range ms {
		out = appendString(append(out, ','), m.key)
		out = appendCompact(append(out, ':'), m.value)
	}
	return out
}

func objectOf(ms members) jsontext.Value {
	if len(ms) == 0 {
		return jsontext.Value("{}")
	}
	out := appendMembers(nil, ms)
	out[0] = '{'
	return append(out, '}')
}

func arrayOf(elements []jsontext.Value) jsontext.Value {
	out := []byte{'['}
	for i, element := range elements {
		out = append(appendComma(out, i), element...)
	}
	return append(out, ']')
}

func appendComma(out []byte, position int) []byte {
	if position > 0 {
		return append(out, ',')
	}
	return out
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // the readers admit only UTF-8
	return out
}

func appendCompact(out []byte, raw jsontext.Value) []byte {
	out, _ = jsontext.AppendFormat(out, raw) // raw was checked when it was read
	return out
}

// describe names a JSON value in a message.
func describe(raw jsontext.Value) string {
	switch {
	case raw == nil:
		return "missing or null"
	case raw.Kind() == '{':
		return "an object"
	case raw.Kind() == '[':
		return "an array"
	case len(raw) > 40:
		return fmt.Sprintf("%.40s…", string(raw))
	}
	return string(raw)
}

func parseInt(raw jsontext.Value) (int64, bool) {
	n, err := strconv.ParseInt(string(raw), 10, 64)
	return n, err == nil
}
