package prose

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{"999", Number(999)}, {"1,234,567", Number(1234567)}, {"-123,456", Number(-123456)},
		{"1 region", Count(1, "region")}, {"0 regions", Count(0, "region")},
		{"0%", Percent(0)}, {"under 0.1%", Percent(1e-5)}, {"2%", Percent(0.02)}, {"2.5%", Percent(0.025)},
		{"62%", Percent(0.621)}, {"99.7%", Percent(0.997)}, {"over 99.9%", Percent(0.9999)}, {"100%", Percent(1)},
		{"0 ms", Duration(0)}, {"0.52 ms", Duration(0.52)}, {"10.0 ms", Duration(9.999)}, {"1.00 s", Duration(999.9)},
		{"", List(nil)}, {"a", List([]string{"a"})}, {"a, b and c", List([]string{"a", "b", "c"})},
		{"- one two\n  three\n", Wrap("- ", "one two three", 9)},
	} {
		assert.Equal(t, c[0], c[1])
	}
}
