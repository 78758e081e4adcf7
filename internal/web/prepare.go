package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"github.com/klauspost/compress/flate"
)

// maxPlainBytes is the most deflated frames that a prepared run holds plainly. They grow about fivefold.
const maxPlainBytes = 1 << 20

// Prepare answers in advance for the nth source: as it is written, and then with its lesson's one change
// if it has one. A static site shows those while its simulator loads.
func (l *Lab) Prepare(ctx context.Context, nth int) ([][]byte, error) {
	source := l.sources[nth]
	sides := []map[string]string{nil}
	if lesson := source.about.Lesson; lesson != nil && lesson.Key != "" {
		sides = append(sides, map[string]string{lesson.Key: lesson.Value})
	}
	var answers [][]byte
	for _, settings := range sides {
		response, err := l.respond(ctx, runRequest{Source: source.scenario.Name, Settings: settings})
		if err == nil && response.Run != nil {
			err = inflate(response.Run.Frames)
		}
		if err != nil {
			return nil, err
		}
		answer, err := json.Marshal(response)
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	return answers, ctx.Err()
}

// inflate unpacks the frames of a short run. They resemble each other, so a file that is compressed as a
// whole is then a third of the size.
func inflate(frames []frame) (err error) {
	size := 0
	for _, f := range frames {
		size += len(f.Detail)
	}
	for i := 0; i < len(frames) && size <= maxPlainBytes && err == nil; i++ {
		frames[i].Plain, err = io.ReadAll(flate.NewReader(bytes.NewReader(frames[i].Detail)))
		frames[i].Detail = nil
	}
	return err
}
