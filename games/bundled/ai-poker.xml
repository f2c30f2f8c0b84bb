<PokerGame name="AI Poker draw">
  <Description>
    No-limit five-card draw for an ante that doubles every ten hands. Give each player 200
    chips, and play until one is left.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>5</MaxPlayers>
  <Ante>
    <StartingValue>10</StartingValue>
    <ChangeRules>
      <Deals>10</Deals>
      <Expression>value 2 *</Expression>
    </ChangeRules>
  </Ante>
  <Betting limit="no"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="player" count="5"/>
    <Sequence type="bet"/>
    <Sequence type="discard" street="Draw" redealcardtype="player"/>
    <Sequence type="bet"/>
  </Sequences>
</PokerGame>
