// Package floattext spells a float as Hakorune prints it.
package floattext

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Of returns the shortest digits that read back as x, without an exponent.
// Where two are equally near, strconv takes the even one, and Hakorune the one further from zero.
func Of(x float64) string {
	switch {
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	}
	text := strconv.FormatFloat(x, 'f', -1, 64)
	// Only a fraction of 16 or 17 digits can be exactly between two spellings that read back.
	const fewestDigits = 16
	if len(text) <= fewestDigits || !strings.Contains(text, ".") {
		return text
	}
	last := text[len(text)-1]
	if last%2 != 0 || !isExactly(text+"5", x) {
		return text
	}
	further := text[:len(text)-1] + string(last+1)
	read, _ := strconv.ParseFloat(further, 64)
	if read != x {
		return text
	}
	return further
}

func isExactly(decimal string, x float64) bool {
	exact, _ := new(big.Rat).SetString(decimal)
	return exact.Cmp(new(big.Rat).SetFloat64(x)) == 0
}
