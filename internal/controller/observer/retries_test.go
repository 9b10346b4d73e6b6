package observer

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

func scaling(user, resourceVersion string, from, to int64) judgement {
	scale := func(replicas int64) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{
			"metadata": map[string]any{"uid": "web", "resourceVersion": resourceVersion},
			"spec":     map[string]any{"replicas": replicas}, "status": map[string]any{"seen": resourceVersion},
		}}
	}
	request := &admissionv1.AdmissionRequest{}
	request.UserInfo.Username = user
	return judgement{request: request, subject: scale(to), sides: [2]runtime.Object{scale(from), scale(to)}}
}

func TestOnlyTheSameWriteOnALaterVersionIsARetry(t *testing.T) {
	var r retries
	for i, step := range []struct {
		write judgement
		retry bool
	}{
		{scaling("ann", "1", 1, 2), false},
		{scaling("ann", "2", 1, 2), true},
		{scaling("ann", "2", 1, 2), false}, // Sent again, after it had failed.
		{scaling("ben", "3", 1, 2), false},
		{scaling("ben", "4", 2, 1), false},
		{scaling("ben", "5", 1, 2), false},
	} {
		assert.Equal(t, step.retry, r.repeats("holiday", step.write), i)
	}
}

func TestARetryIsToldByWhenItWasAdmittedAndNotByWhenItIsEvaluated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r retries
		start := time.Now()
		repeats := func(resourceVersion string, admitted time.Duration) bool {
			write := scaling("ann", resourceVersion, 1, 2)
			write.at = start.Add(admitted)
			return r.repeats("holiday", write)
		}
		assert.False(t, repeats("2", time.Second))
		time.Sleep(time.Minute)
		assert.True(t, repeats("1", 0), "it was overtaken by its retry")
		assert.False(t, repeats("3", 30*time.Second), "a new request")
	})
}
