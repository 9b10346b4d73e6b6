- metadata: {name: dev}
  spec:
    resources:
      requests: {cpu: 50m, memory: 64Mi}
      limits: {cpu: 100m, memory: 128Mi}
    hpa: {minReplicas: 1, maxReplicas: 2}
    resilience:
      circuitBreaker: {failureRateThreshold: 80, slidingWindowSize: 5, waitDurationInOpenState: 60s, permittedNumberOfCallsInHalfOpenState: 2}
      retry: {maxAttempts: 2, waitDuration: 1s}
      bulkhead: {maxConcurrentCalls: 5, maxWaitDuration: 500ms}
      rateLimiter: {limitForPeriod: 20, limitRefreshPeriod: 1s}
- metadata: {name: standard}
  spec:
    resources:
      requests: {cpu: 250m, memory: 256Mi}
      limits: {cpu: 500m, memory: 512Mi}
    hpa: {minReplicas: 1, maxReplicas: 4}
    resilience:
      circuitBreaker: {failureRateThreshold: 50, slidingWindowSize: 10, waitDurationInOpenState: 30s, permittedNumberOfCallsInHalfOpenState: 3}
      retry: {maxAttempts: 3, waitDuration: 500ms}
      bulkhead: {maxConcurrentCalls: 20, maxWaitDuration: 100ms}
      rateLimiter: {limitForPeriod: 100, limitRefreshPeriod: 1s}
- metadata: {name: premium}
  spec:
    resources:
      requests: {cpu: 500m, memory: 512Mi}
      limits: {cpu: 1000m, memory: 1Gi}
    hpa: {minReplicas: 2, maxReplicas: 20}
    resilience:
      circuitBreaker: {failureRateThreshold: 30, slidingWindowSize: 20, waitDurationInOpenState: 15s, permittedNumberOfCallsInHalfOpenState: 5}
      retry: {maxAttempts: 5, waitDuration: 200ms}
      bulkhead: {maxConcurrentCalls: 100, maxWaitDuration: 50ms}
      rateLimiter: {limitForPeriod: 1000, limitRefreshPeriod: 1s}
