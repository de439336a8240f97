<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
    targetNamespace="urn:shop">
  <process id="leave" name="Marker leave">
    <startEvent id="start"/>
    <sequenceFlow sourceRef="start" targetRef="review"/>
    <userTask id="review" name="Review for ${who}" flowable:candidateGroups="marker-managers"/>
    <boundaryEvent id="late" attachedToRef="review">
      <timerEventDefinition><timeDuration>P3D</timeDuration></timerEventDefinition>
    </boundaryEvent>
    <sequenceFlow sourceRef="late" targetRef="end"/>
    <sequenceFlow sourceRef="review" targetRef="decided"/>
    <exclusiveGateway id="decided" default="declined"/>
    <sequenceFlow id="declined" sourceRef="decided" targetRef="end"/>
    <sequenceFlow sourceRef="decided" targetRef="book">
      <conditionExpression>${approved}</conditionExpression>
    </sequenceFlow>
    <serviceTask id="book" flowable:async="true" flowable:expression="${days * 8}" flowable:resultVariable="hours"/>
    <sequenceFlow sourceRef="book" targetRef="end"/>
    <endEvent id="end"/>
  </process>
</definitions>
