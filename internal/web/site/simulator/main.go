//go:build js && wasm

// Command simulator is the static site's half that runs in a web worker. It answers the page as a
// server would, and reads files through the file system that worker.js gives it.
package main

import (
	"context"
	"encoding/json"
	"runtime/debug"
	"strings"
	"syscall/js"

	"github.com/regionsim/regionsim/internal/web"
	"github.com/regionsim/regionsim/internal/web/document"
	"github.com/regionsim/regionsim/scenario"
)

// job is either files to open, or a document and a request to answer about it.
type job struct {
	Open     []string          `json:"open"`
	Document document.Document `json:"document"`
	Request  json.RawMessage   `json:"request"`
}

// desk keeps the lab of the latest document, so that a slider does not read a recording again.
type desk struct {
	name, text string
	lab        *web.Lab
}

func main() {
	// Go's collector has no thread of its own here, so its time adds to every answer.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(2 << 30)
	jobs := make(chan string, 1)
	js.Global().Set("simulate", js.FuncOf(func(_ js.Value, args []js.Value) any {
		jobs <- args[0].String()
		return nil
	}))
	var d desk
	for text := range jobs {
		js.Global().Call("postMessage", string(d.answer(text)))
	}
}

// tell sends the share of a job that is done, ahead of its answer.
func tell(share float64) { js.Global().Call("postMessage", share) }

func (d *desk) answer(text string) []byte {
	var j job
	if err := json.Unmarshal([]byte(text), &j); err != nil {
		return web.Refusal("", err)
	}
	answer, err := d.do(context.Background(), j)
	if err != nil {
		return web.Refusal(j.Document.Name, err)
	}
	return answer
}

func (d *desk) do(ctx context.Context, j job) ([]byte, error) {
	if j.Open != nil {
		opened, err := document.Open(ctx, tell, j.Open...)
		if err != nil {
			return web.Refusal(j.Open[0], err), nil
		}
		return json.Marshal(map[string]document.Document{"document": opened})
	}
	if err := d.turnTo(j.Document); err != nil {
		return nil, err
	}
	return d.lab.Answer(ctx, j.Request)
}

func (d *desk) turnTo(doc document.Document) error {
	if d.lab != nil && d.name == doc.Name && d.text == doc.Text {
		return nil
	}
	s, err := scenario.Read(doc.Name, strings.NewReader(doc.Text))
	if err != nil {
		return err
	}
	d.name, d.text = doc.Name, doc.Text
	d.lab, err = web.NewLab([]scenario.Scenario{s})
	return err
}
