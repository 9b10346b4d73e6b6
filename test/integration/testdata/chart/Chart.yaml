apiVersion: v2
name: paint
version: 1.2.3
