package jfr_test

import (
	"fmt"
	"log"

	"github.com/regionsim/regionsim/jfr"
)

func Example() {
	options, err := jfr.Parse("memorysize=7m,numglobalbuffers=9")
	if err != nil {
		log.Fatal(err)
	}
	sizes, err := jfr.Size(options, jfr.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sizes.BufferCount, "buffers of", sizes.GlobalBufferSize)
	for _, adjustment := range sizes.Adjustments {
		fmt.Println(adjustment)
	}
	// Output:
	// 9 buffers of 796k
	// globalbuffersize 512k -> 796k: a memory of 7m shared among 9 buffers, in whole pages
	// memorysize 7m -> 7164k: pages that cannot be shared evenly are dropped
}
