package native

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
)

// Data is the static data of a unit: long strings, and the shapes of user boxes.
type Data struct {
	// Bytes is placed at an address that is a multiple of 16, and can be written.
	Bytes []byte

	strings map[string]int64
}

// newData starts the data with an empty array, which stands in for one that a loop of no trips never loads.
func newData() *Data {
	d := &Data{Bytes: make([]byte, rt.ArrayBytes), strings: map[string]int64{}}
	d.Bytes[0] = rt.TagArray<<rt.TagShift | rt.Marked
	return d
}

var emptyArray = &lir.Expr{Op: lir.OpData}

func (d *Data) clone() *Data { return &Data{slices.Clone(d.Bytes), maps.Clone(d.strings)} }

// words appends words, and returns the offset of the first.
func (d *Data) words(words ...int64) int64 {
	offset := len(d.Bytes)
	for _, word := range words {
		d.Bytes = binary.LittleEndian.AppendUint64(d.Bytes, uint64(word))
	}
	return int64(offset)
}

// staticString returns a short string itself, which is odd, or the offset of a long one.
func (d *Data) staticString(s string) int64 {
	if len(s) <= rt.ShortString {
		word := [8]byte{byte(len(s)<<1 | 1)}
		copy(word[1:], s)
		return int64(binary.LittleEndian.Uint64(word[:]))
	}
	if d.strings[s] == 0 {
		d.strings[s] = d.words(rt.TagString<<rt.TagShift|rt.Marked, int64(len(s)), rt.StringBytesAt)
		// The padding aligns what follows, and lets the last bytes be read as a word.
		d.Bytes = append(append(d.Bytes, s...), make([]byte, 16-len(s)%8)...)
	}
	return d.strings[s]
}

func (d *Data) text(s string) *lir.Expr {
	if len(s) <= rt.ShortString {
		return lir.Const(d.staticString(s))
	}
	return &lir.Expr{Op: lir.OpData, K: d.staticString(s)}
}
