package v1alpha3

// Resilience has settings for Resilience4j. The fields have the names that Resilience4j uses.
type Resilience struct {
	// CircuitBreaker stops calls to an upstream that keeps failing.
	// +optional
	CircuitBreaker *CircuitBreaker `json:"circuitBreaker,omitempty"`
	// Retry repeats a call that failed.
	// +optional
	Retry *Retry `json:"retry,omitempty"`
	// Bulkhead limits the number of concurrent calls.
	// +optional
	Bulkhead *Bulkhead `json:"bulkhead,omitempty"`
	// RateLimiter limits the calls in a period.
	// +optional
	RateLimiter *RateLimiter `json:"rateLimiter,omitempty"`
}

// Duration is a whole number of ms, s, m or h, such as 500ms.
//
// +kubebuilder:validation:Pattern=`^[0-9]{1,9}(ms|s|m|h)$`
type Duration string

// Count is a number of calls.
//
// +kubebuilder:validation:Minimum=1
type Count int32

// CircuitBreaker stops calls to an upstream that keeps failing.
type CircuitBreaker struct {
	// FailureRateThreshold is the percentage of failed calls that opens the breaker.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	FailureRateThreshold int32 `json:"failureRateThreshold"`
	// SlidingWindowSize is the number of calls over which the failure rate is measured.
	SlidingWindowSize Count `json:"slidingWindowSize"`
	// WaitDurationInOpenState is how long the breaker stays open.
	WaitDurationInOpenState Duration `json:"waitDurationInOpenState"`
	// PermittedNumberOfCallsInHalfOpenState is how many trial calls the breaker allows after that wait.
	PermittedNumberOfCallsInHalfOpenState Count `json:"permittedNumberOfCallsInHalfOpenState"`
}

// Retry repeats a call that failed.
type Retry struct {
	// MaxAttempts is the maximum number of attempts, including the first.
	MaxAttempts Count `json:"maxAttempts"`
	// WaitDuration is the pause between two attempts.
	WaitDuration Duration `json:"waitDuration"`
}

// Bulkhead limits the number of concurrent calls.
type Bulkhead struct {
	// MaxConcurrentCalls is the maximum number of concurrent calls.
	MaxConcurrentCalls Count `json:"maxConcurrentCalls"`
	// MaxWaitDuration is how long a call over that limit waits for its turn.
	MaxWaitDuration Duration `json:"maxWaitDuration"`
}

// RateLimiter limits the calls in a period.
type RateLimiter struct {
	// LimitForPeriod is how many calls each period allows.
	LimitForPeriod Count `json:"limitForPeriod"`
	// LimitRefreshPeriod is the length of the period.
	LimitRefreshPeriod Duration `json:"limitRefreshPeriod"`
}
